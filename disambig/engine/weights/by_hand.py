"""The numbers of the engine that are not fitted, each with its reason."""

# Linking: bounds on the work.
BLOCK = 16  # pairs for each form in a block; with more, the true match is hardly ever among those added
LOOSE_BLOCK = 6  # a loose key, such as one word in common, says nothing once more names than this have it
LOOSE_PAIRS = 20_000  # for each loose key; in a file that gives more, so weak a likeness is chance
LEAST_LIKENESS = 0.6  # the Jaro-Winkler similarity below which two sounds are not compared letter by letter
ROUNDS = 8  # of expectation-maximisation; the estimates move by under a percent after that

# Linking: what is known of people.
MOST_NAMES_AT_AN_ADDRESS = 3  # unrelated ones; an address with more is an office's or a machine's
SHORTEST_HANDLE = 5  # letters; shorter ones are made of too many names
DATE_TOLERANCE = 1  # years: two calendars, or an age that was counted back
NEAR_DATES = 10  # years by which two catalogues may date one life differently
LONGEST_LIFE = 110

# Linking: smoothing, where a file is too small to speak for itself. The fitted weights rest on these.
LEXICON_WEIGHT = 50  # in persons: in a larger file, the file outweighs the word lists
RELATIVES = 0.2  # other bearers to expect of a name that the file shows once
LISTED_GIVEN_NAME, LISTED_SURNAME = 4e-3, 3e-4  # a listed name may be this common where the file comes from
INITIALS = 12  # one in so many people shares an initial
HANDLES = 50_000  # and one in so many a handle
USUAL_WEIGHT = 20  # in persons: how much the fitted m-probabilities count against the file's own
USUAL_EDITS_WEIGHT = 50  # the same for edits, in variants
USUAL_VARIATION = 0.05  # the share of full names that are a second way to write someone
UNSEEN_PERSONS = (4.0, 1.0, 0.5, 1.5)  # of each shape, besides those that the file shows
FEWEST_CASES = 3  # that show a habit of the file; fewer may be chance
INFLECTING = 0.01  # the share of full names in two grammatical cases that marks a file as inflecting
FREE_SPELLING = 0.01  # the share of names with a second spelling that marks a file as spelling freely
# What counts besides the two rarest words while a file's habits are estimated, and where the fitting starts.
PLAIN_WEIGHTS = {
    "further agreement": 0.7,  # names come in customary pairs
    "a variant that nobody else has": 1.0,
    "words in conflict": -1.0,
    "same life dates": 3.0,  # each year is shared by about one in twenty
    "same title": 2.0,
    "a frequent person, for a short form": 1.0,  # in proportion to their mentions
    "outnumbers all whom it fits": -3.0,
}

# Linking: what the probabilities lead to. A wrong link costs more than a question.
LINK = 0.8  # from here a name is linked without a question
LEAST_RIVAL = 0.05  # of the best candidate's odds; a weaker one that does not fit to the letter is not offered
LEAST_DUPLICATE = 0.02  # a pair that is less likely is not worth an expert's look
MOST_DUPLICATES = 4  # for each new person
OWN_NAME = 0.999  # the confidence of a person's own name; the doubt of a namesake is the next stage's
MOST_ODDS = 199.0  # another spelling is never as sure as that
MOST_DOUBTFUL_ODDS = 3.0  # however rare a name is, a relative may have one so like it
ANSWER_ODDS = (
    0.4,
    1.5,
    1.5,
    1.5,
)  # for each shape: that a spelling means someone whom it does not fit, after one answer that says so
ANSWERS_WEIGHT = 3.0  # in answers: how much the names count against an expert's answers on one spelling
SETTLED = 0.95  # from here, and with FEWEST_CASES answers, the other mentions of that spelling follow
UNLISTED_QUERIES = (1.0, 0.3, 0.3, 0.5)  # of each shape, for each person of a directory; one name shows no habits
