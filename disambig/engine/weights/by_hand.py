"""The numbers of the engine that are not fitted, each with its reason."""

# Linking: bounds on the work.
BLOCK = 16  # pairs for each form in a block; with more, the true match is hardly ever among those added
LOOSE_BLOCK = 6  # a loose key, such as one word in common, says nothing once more names than this have it
LOOSE_PAIRS = 10_000  # for each loose key; in a file that gives more, so weak a likeness is chance
LEAST_ODDS = 0.005  # a pair with less changes no verdict, and is dropped
LEAST_LIKENESS = 0.6  # the Jaro-Winkler similarity below which two sounds are not compared letter by letter
ROUNDS = 8  # of expectation-maximisation; the estimates move by under a percent after that

# Linking: what is known of people.
MOST_NAMES_AT_AN_ADDRESS = 3  # unrelated ones; an address with more is an office's or a machine's
ESTABLISHED = 1e-4  # the share of people from which a word such as Mark or Rose counts as a name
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
SHORT_FORMS = 4  # mentions of a short form to expect at most for each of the full name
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
    "a rarer variant": 0.5,  # a typo is a word that nobody else has
    "many words like it": -1.0,  # each is as much a chance likeness as a bearer of the word itself is
    "words in conflict": -1.0,
    "years in common": 3.0,  # each year is shared by about one in twenty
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

# Namesakes: the context of a mention.

PASSAGE_LENGTH = 1500  # characters of prose that make one window: about a page's worth of one topic
PROSE_LENGTH = 100  # a shorter cell holds little but its names
PERIODS = (4, 16)  # years: a project or a term of office, and a stage of a career
MOST_COMPANY = 12  # people of one row who count as its features: more add work, and hardly any evidence
KIND_LEAST_Z = 3.0  # a kind of context is one of up to hundreds that are tried, so its gain must be beyond chance
KIND_LEAST_LIFT = 0.15  # below this share of agreement that is not chance, a kind adds more noise than evidence
COMMON_FEATURE = 0.05  # a feature of more of the file than this binds no circle, and such a word is no reason
FEWEST_WINDOWS = 1000  # in a smaller file no feature would look rare
RARITY_POWER = 1.5  # of a feature's inverse frequency: one rare co-author outweighs several usual words
FAMILY_WORTH = (1.8, 1.0, 0.8)  # a person in the row, a whole cell and a word, where they are equally rare
NAMED_IN_PROSE = 0.5  # of a person's worth where prose is read too, since the words of its name count as well
MET_BY_CHANCE = 0.5  # taken off each count in a profile: anyone meets something once
CLEAR_RATIO = 5  # the likelihood ratio from which a window speaks clearly for a person
SHARPNESS = (0.4, 0.7)  # of trials that are clear, from no trust in the rows to full: real rivals are often relatives
REPEATING = (0.05, 50)  # the bounds of the ratio for someone whom the row names already, which few rows measure
SETTLED_BY_ROW = 0.95  # the probability at which a row settles a short form: a wrong link costs more than a question
SUREST_BY_ROW = 0.999  # no row is proof
JOINED_DUPLICATE = 0.8  # the probability at which two similar names are joined, the same as for a link by name
MOST_CANDIDATES = 20  # nobody reads a longer list

# Namesakes: how many people bear a name.

INITIAL_SHARE = 0.06  # of people with one given initial: there are about sixteen usual ones
MIDDLE_NAME_SHARE = 0.01  # of people with one given middle name, if it is a popular one
UNLISTED_GIVEN_SHARE = 2e-4  # the lists know few given names from outside Europe, and many of those are common
ONE_WORD_SHARE = 1e-3  # who goes by one word is seldom confused with another: a prince, an artist, a handle
HAN_NAME_SHARES = (1e-4, 1e-5)  # a few hundred surnames, with a given name of one character or of two
LISTS_WORTH = 2000  # persons: in a smaller file, a repeated surname is a family and not a common name
USUALLY_WRITTEN = 0.25  # the share of its mentions that must have a part of a name, for the part to make it rarer
RARE_NAME_SHARE = 3e-7  # a rarer name has one bearer even in a file of 100,000 persons, nearly always
CLUSTERED = 30  # times the expected bearers that a name can have: a file draws on one region, family or field

# Namesakes: which names are clustered, and how.

HUB_ROWS, HUB_BEARERS = 1000, 0.1  # a name with more rows and fewer expected bearers is whose papers these are
LIST_RECURRENCE = 0.15  # a file in which fewer of the rare names recur is more and more a list with a row a person
LIST_ROWS = 100  # even the commonest name has hardly more in a list with a row a person
SUSPICION = 0.02  # expected bearers, times the excess of stray rows, from which a large file clusters a name
CIRCLE_ROWS = 3  # rows with a feature in common that are a circle: two may be chance
UNSCREENED_ROWS = 20_000  # so many are clustered in a fifth of a second
SAMPLED_ROWS = 2500  # of unsuspected names, which are clustered to show how often one person's rows stray
SWAMPING = 3  # a short form this much more frequent than its candidates together is other people too
VIGILANCE = 0.6  # three features in five: the rows of one trip still differ in day and subject
BURST_FEATURE = 0.5  # ART1 sees the features with at least this share of the usual weight
BURST_ROWS, BURST_BEARERS = 8, 0.3  # no burst misleads about a name with fewer rows, or with more expected bearers
OWN_BACKGROUND = 0.4  # the part of such a file's average window that is the name's main bearer, and no chance
PARTNER_PULL = 0.3  # the power of a group's size in choosing it: of two equally near ones, the larger is likelier
FIRM_JOIN = 0.85  # a less likely join is offered to be undone
STRAYS = 0.7  # side groups a row, among rows of one feature, until the file shows otherwise; fewer with more features
STRAYS_WORTH = 3  # rows that this assumption counts as
STRAYS_THINNING = 0.6  # each class of sizes is assumed to be this much rarer than the one below
SPLIT_NAME = (0.8, 0.55)  # the probability from which a name is split: high where nobody expects a false person,
SPLITS_USUAL = (0.15, 0.45)  # and nearly even where this share of the names that fall apart are several people
ANOTHER_PERSON = 0.6  # the same for a group of a split name: a false person costs more than an ambiguous row,
STRAYS_ARE_PERSONS = (0.1, 0.35)  # less and less so as this share of names are several people
ONE_OF_THE_NAMESAKES = 0.9  # that a stray row of a shared name belongs to one of the bearers who are listed
NOTABLE_SPLIT = 0.1  # from this probability even single rows are shown as groups

# Namesakes: identifiers and dates.

IDENTIFIED = 0.995  # identifiers are mistyped or pasted wrongly now and then
CONFLICTING = 0.7  # that a mention is rightly linked where its identifier, birth or address is at odds with its name
STILL_ONE = {"identifier": 0.02, "email": 0.3, "birth": 0.05, "era": 0.05}  # that those whom this parts are one
NAMES_A_VALUE = 3  # a value with more different names is a shared mailbox or a placeholder
CONSTANT_ADDRESS = 0.7  # the share of names that must keep their address, for a second one to tell anything
VALUES_A_PERSON = 1.25  # with more, a column numbers rows or orders, and the table is no list of people
COLUMN_IDENTIFIES = 0.5  # the file cannot tell, which is why it is asked
ACTIVE_YEARS = 90  # nobody acts for longer
YEARS_AFTER_DEATH = 10  # letters still arrive, and estates are settled
GENERATION_YEARS, CAREER_YEARS = 35, 60  # a silence so long, in a span so long, suggests a grandchild of the name
GRANDCHILD = 0.25  # that it is one: most of those who return after it are the same person
ENTERED_TWICE = 0.1  # with a smaller share of persons whose birth stands in two rows, a table is a register
BIRTH_TYPO_YEARS = 10  # one row's birth that is less far off is a mistake sooner than a namesake
YEAR_TYPO_ROWS = 10  # beside so many rows, a single one in another century is a mistake as often as a namesake
IMPOSSIBLE_BY_DATE = 0.01  # the likelihood ratio of a candidate whom the dates rule out: dates are mistyped too
