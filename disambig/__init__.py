"""Person Index: from spreadsheets of messily typed names to an index of people."""
