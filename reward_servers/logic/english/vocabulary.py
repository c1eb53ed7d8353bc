"""The classes of words that decide how a sentence may be taken apart."""

from reward_servers.logic import words as closed
from reward_servers.logic.words import word_set

MODALS = word_set("can could will would shall should may might must")
FINITE_AUXILIARIES = MODALS | word_set("am is are was were do does did has have had")
RELATIVES = word_set("that who which")
PREPOSITIONS = closed.PREPOSITIONS | word_set("per beneath beyond off via throughout despite")
SUBORDINATORS = closed.SUBORDINATORS | word_set(
    "whether where wherever why how what whose whom though whereas except excluding besides so once provided"
)
PERSONS = word_set("someone somebody anyone anybody everyone everybody nobody whoever")
THINGS = word_set("something anything everything nothing whatever")
SUBJECT_PRONOUNS = word_set("he she it they i you we")
OBJECT_PRONOUNS = word_set("him her it them")
POSSESSIVES = word_set("his her its their")
REFLEXIVES = word_set("himself herself itself themselves themself")
PRONOUNS = SUBJECT_PRONOUNS | OBJECT_PRONOUNS | POSSESSIVES | REFLEXIVES
DETERMINERS = POSSESSIVES | word_set("a an the every each all any some no this these those my your our")
GRAMMAR = (
    closed.FUNCTION_WORDS | PREPOSITIONS | SUBORDINATORS | PERSONS | THINGS | PRONOUNS | DETERMINERS
) | word_set("either then there here such also else")
"""Words that are never part of a plain noun phrase's content."""

HEDGES = word_set(
    "usually often sometimes generally typically normally mostly mainly largely commonly frequently "
    "occasionally rarely seldom hardly scarcely barely almost nearly probably possibly perhaps maybe likely "
    "unlikely allegedly supposedly reportedly apparently seemingly presumably partly tend tends average "
    "except excluding besides"
)
"""They keep what is said of a kind from holding of each member."""
FRAMES = word_set(
    "say claim believe think suppose assume imagine dream pretend doubt deny hope wish fear suspect guess "
    "allege argue insist suggest state report tell write hear read feel expect predict promise ask wonder "
    "seem appear mean imply know learn warn assert declare reckon joke lie"
)
"""Verbs that can report a statement without asserting it."""
FRAME_WORDS = word_set(
    "myth rumor rumour legend misconception according false untrue whether possible impossible unlikely "
    'likely allegedly supposedly reportedly perhaps maybe probably suppose imagine assume " “'
)

PRIVATIVE = word_set(
    "former fake false alleged supposed suspected so-called would-be counterfeit artificial imaginary "
    "fictional fictitious mythical pretend toy mock imitation potential possible probable likely future "
    "prospective aspiring past previous late ex retired apparent presumed accused virtual synthetic forged "
    "stuffed plastic wooden failed expected proposed planned purported putative reputed honorary acting "
    "deputy vice assistant bogus phony sham pseudo quasi near half other same different next last first "
    "second third certain various numerous average typical main only own one would"
)
"""A fake gun is no gun, and a former senator is not former."""
SUBSECTIVE = word_set(
    "big small large little tiny huge giant tall short long high low heavy light fast slow quick old young "
    "new good bad great poor fine excellent skilful skillful skilled talented strong weak hard hot cheap "
    "expensive wide narrow thick thin close regular frequent occasional beautiful senior junior major minor"
)
"""A small elephant is an elephant, but it need not be small."""
COLOURS = word_set("red orange yellow green blue purple pink brown black white grey gray")
KINDS = word_set("kind type sort form variety species example instance")
OF_KINDS = word_set(
    "extinct common rare widespread numerous abundant scarce plentiful diverse endangered species genus "
    "include includes comprise vary varies outnumber evolved invented category"
)
"""What is true of a kind and of none of its members."""
PASSING_STATES = word_set("here there outside inside present absent missing available open broken waiting")
"""With these, "a window is" speaks of some window."""
COLLECTIVE = word_set(
    "together each other same different similar alike equal identical married friends siblings brothers "
    "sisters twins cousins partners neighbours neighbors colleagues enemies rivals couple pair team "
    "opposites parallel related compatible incompatible connected mixed combined"
)
WEATHER = word_set(
    "rain rains raining rained snow snows snowing snowed hails sunny cloudy windy foggy rainy stormy "
    "monday tuesday wednesday thursday friday saturday sunday night daytime winter summer"
)

EXISTENTIAL = word_set(
    "have own possess hold carry contain eat drink lay buy sell keep wear drive ride use produce build grow "
    "write sign submit receive borrow rent find catch hunt chase bite visit meet see touch feed teach attend "
    "play speak break steal bring send pass win complete employ marry"
)
"""Whoever does this to a dog does it to an animal. That is not so of lacking, seeking or hating."""
DISTRIBUTIVE = EXISTENTIAL | word_set("like love hate need require know live work study swim fly sing dance")
COMMON_VERBS = DISTRIBUTIVE | word_set(
    "make take give get go come pay cause weigh run walk sleep read want help move turn stay start stop "
    "open close fail rise fall leave wait lose put cut look show call try feel travel conduct lack"
)
"""Where one of these could be a noun or a verb, it is the verb."""
PEOPLE = word_set(
    "man woman child boy girl adult student teacher doctor nurse employee worker member visitor guest "
    "customer client applicant candidate tenant resident citizen patient driver manager officer pilot lawyer "
    "author artist player passenger engineer farmer judge clerk chef baker"
)
ANIMALS = word_set(
    "dog cat mouse rabbit squirrel cow horse pig sheep goat lion tiger bear wolf fox deer monkey elephant "
    "eagle owl duck hen frog"
)
"""Stories let these stand among the people that a rule speaks of."""
GIVEN_NAMES = word_set(
    "bob bill mark max jack john tom sam rose lily grace hope frank sally pat ray nick harry charlie mike "
    "peter ben ivy iris daisy dawn joy faith ruby jade amber holly hazel olive robin jay drew chase victor "
    "sue rob ken don earl carol penny april june tim ted maria anna eve jean lee"
)
"""Names that the dictionary also lists as nouns."""
