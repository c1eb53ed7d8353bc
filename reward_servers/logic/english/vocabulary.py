"""The classes of words that decide how a sentence may be taken apart."""

from reward_servers.logic import words as closed
from reward_servers.logic.words import word_set

NEED_NOT = "needn't"
"""The one spelling of the denial of "must", which "must not" is not."""
MODALS = word_set("can could will would shall should may might must") | {NEED_NOT}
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
) | word_set(f"either then there here such also else {NEED_NOT}")
"""Words that are never part of a plain noun phrase's content."""

HEDGES = word_set(
    "usually often sometimes generally typically normally mostly mainly largely commonly frequently "
    "occasionally rarely seldom hardly scarcely barely almost nearly probably possibly perhaps maybe likely "
    "unlikely allegedly supposedly reportedly apparently seemingly presumably partly tend tends average "
    "except excluding besides ordinarily traditionally ideally hopefully arguably theoretically potentially "
    "virtually formerly previously ostensibly purportedly approximately roughly"
)
"""They keep what is said of a kind from holding of each member."""
FRAMES = word_set(
    "say claim believe think suppose assume imagine dream pretend doubt deny hope wish fear suspect guess "
    "allege argue insist suggest state report tell write hear read feel expect predict promise ask wonder "
    "seem appear mean imply know learn warn assert declare reckon joke lie testify boast contend maintain "
    "speculate swear presume hypothesize hypothesise propose worry"
)
"""Verbs that can report a statement without asserting it."""
FRAME_WORDS = word_set(
    "myth rumor rumour legend misconception according false untrue whether possible impossible unlikely "
    'likely allegedly supposedly reportedly perhaps maybe probably suppose imagine assume " “ '
    "doubtful dreams fiction imagination opinion"
)

PRIVATIVE = word_set(
    "insufficient inadequate absent nonexistent non-existent negligible zero nil denied refused rejected "
    "former fake false alleged supposed suspected so-called would-be counterfeit artificial imaginary "
    "fictional fictitious mythical pretend toy mock imitation potential possible probable likely future "
    "prospective aspiring past previous late ex retired apparent presumed accused virtual synthetic forged "
    "stuffed plastic wooden failed expected proposed planned purported putative reputed honorary acting "
    "deputy vice assistant bogus phony sham pseudo quasi near half other same different next last first "
    "second third certain various numerous average typical main only own one would erstwhile onetime "
    "nominal ostensible professed supposititious rumoured rumored reported claimed assumed intended "
    "attempted projected hypothetical theoretical simulated faked feigned faux ersatz spurious fraudulent "
    "phoney dummy replica model imagined invented legendary illusory seeming disbarred defrocked deposed "
    "dismissed expelled ousted sacked fired suspended disqualified revoked cancelled canceled annulled "
    "expired lapsed void invalid defunct abandoned aborted demolished melted missed lost unofficial "
    "incomplete unfinished partial eventual upcoming incoming outgoing prior sometime substitute vegan "
    "meatless very too"
)
"""A fake gun is no gun, and a former senator is not former."""
SUBSECTIVE = word_set(
    "big small large little tiny huge giant tall short long high low heavy light fast slow quick old young "
    "new good bad great poor fine excellent skilful skillful skilled talented strong weak hard hot cheap "
    "expensive wide narrow thick thin close regular frequent occasional beautiful senior junior major minor "
    "terrible awful superb brilliant perfect decent mediocre lousy competent incompetent capable able "
    "expert effective successful keen avid true real natural serious rare common loyal early dear mere "
    "total utter"
)
"""A small elephant is an elephant, but it need not be small."""
COLOURS = word_set("red orange yellow green blue purple pink brown black white grey gray")
KINDS = word_set("kind type sort form variety species example instance")
OF_KINDS = word_set(
    "extinct common rare widespread numerous abundant scarce plentiful diverse endangered species genus "
    "include includes comprise vary varies outnumber evolved invented category job profession occupation "
    "word noun concept breed"
)
"""What is true of a kind and of none of its members."""
IN_TOTAL = word_set("hundreds thousands millions billions worldwide world globally everywhere annually")
"""With these, what is said of a kind is the sum over its members."""
PASSING_STATES = word_set(
    "here there outside inside present absent missing available open broken waiting down up on off out away "
    "late overdue offline online ill sick dead asleep busy empty full ready loose faulty unconscious guilty"
)
"""With these, "a window is" speaks of some window."""
COLLECTIVE = word_set(
    "together each other same different similar alike equal identical married friends siblings brothers "
    "sisters twins cousins partners neighbours neighbors colleagues enemies rivals couple pair team "
    "opposites parallel related compatible incompatible connected mixed combined"
)
WEATHER = word_set(
    "rain rains raining rained snow snows snowing snowed hails sunny cloudy windy foggy rainy stormy monday "
    "tuesday wednesday thursday friday saturday sunday night daytime winter summer"
)

EXISTENTIAL = word_set(
    "have own possess hold carry contain eat drink lay buy sell keep wear drive ride use produce build grow "
    "write sign submit receive borrow rent find catch hunt chase bite visit meet see touch feed teach "
    "attend play speak break steal bring send pass win complete employ marry"
)
"""Whoever does this to a dog does it to an animal. That is not so of lacking, seeking or hating."""
INTENSIONAL = word_set(
    "draw paint depict portray describe discuss mention worship picture invent cancel postpone risk "
    "need require want seek desire wish lack miss omit skip avoid prevent forbid ban prohibit refuse deny "
    "resemble imitate mimic become remain mean equal represent constitute form make owe order request "
    "demand await expect deserve plan design intend imagine fear like love hate prefer enjoy allow permit "
    "offer promise suggest recommend indicate fake simulate look search ask wait hope long aim apply "
    "qualify count act serve pose amount lead turn cost weigh measure last take give"
)
"""Their object need not be any one thing: whoever seeks a doctor may have none in mind."""
INDIVIDUAL = word_set("like love hate need require know live work study swim fly sing dance")
"""Two who do this do it each, whereas two may own or build a thing only together."""
DISTRIBUTIVE = EXISTENTIAL | INDIVIDUAL
UNWILLED = word_set(
    "cause lead result affect contain include need require want know like occur happen exist survive help "
    "matter mean seem rain snow arrive succeed fail recover respond last fit"
)
"""Nobody is permitted these, so "may not" before them says only what is possible."""
COMMON_VERBS = DISTRIBUTIVE | word_set(
    "make take give get go come pay cause weigh run walk sleep read want help move turn stay start stop "
    "open close fail rise fall leave wait lose put cut look show call try feel travel conduct lack"
)
"""Where one of these could be a noun or a verb, it is the verb."""
PEOPLE = word_set(
    "user owner buyer seller landlord parent pupil voter surgeon officer director smoker cyclist musician "
    "man woman child boy girl adult student teacher doctor nurse employee worker member visitor guest "
    "customer client applicant candidate tenant resident citizen patient driver manager officer pilot "
    "lawyer author artist player passenger engineer farmer judge clerk chef baker"
)
NOT_PEOPLE = word_set(
    "animal pet dog puppy cat kitten mouse rabbit cow horse pig sheep goat lion tiger bear wolf fox monkey "
    "elephant whale dolphin bird parrot penguin fish reptile snake insect spider plant tree robot machine "
    "computer server program car ship company firm corporation bank city town village country state river "
    "mountain planet star drug metal element book film number"
)
"""A name is taken for a person's, unless the step says that it belongs to one of these."""
GIVEN_NAMES = word_set(
    "bob bill mark max jack john tom sam rose lily grace hope frank sally pat ray nick harry charlie mike "
    "peter ben ivy iris daisy dawn joy faith ruby jade amber holly hazel olive robin jay drew chase victor "
    "sue rob ken don earl carol penny april june tim ted maria anna eve jean lee"
)
"""Names that the dictionary also lists as nouns."""
