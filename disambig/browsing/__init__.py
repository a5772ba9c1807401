"""Reading the stored index for its screens: the counts, the list of persons, one person, the downloads."""
