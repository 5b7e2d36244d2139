"""The closed word lists that the rules use beside the opinion lexicon."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("not n't n’t nt no never hardly barely neither nor nothing none without")
# The clause states a wish, a condition, hearsay or a comparison.
UNREAL = _words(
    "would 'd could should might may if unless wish hope hoping hoped expect expected expecting "
    "supposed want wanted wants need needs needed whether maybe than except heard claims"
)
# Verbs that judge their object, and words that judge what follows "with", "by" or "about".
FEELINGS = _words("love like enjoy adore appreciate recommend hate dislike regret despise")
REACTIONS = _words(
    "happy pleased satisfied impressed thrilled delighted amazed unhappy disappointed frustrated "
    "annoyed dissatisfied unimpressed disgusted problem problems issue issues trouble"
)
# In the lexicon, but in reviews their sign turns on the context, or they have none.
AMBIGUOUS = _words(
    "cheap cheaper hot cold warm cool fried hard soft free work works worked enough right top "
    "pretty sweet dark light complex simple dense rich fine ready available refund led lead plot "
    "funny crazy insane wild addictive addicting killer sick sour bitter tender smoke smell smells "
    "dim modern silent loud break cloud desert lemon fat fall falls fell support supported "
    "well-known fair decent adequate sufficient instantly fast faster clear hang hung crisp "
    "unbelievable ridiculously shake split freeze frozen sharp smart limited static plain tank "
    "grind dead dying evil criminal mystery fiction scary creepy sad twist twists pan dust "
    "tough sticky rough lost lose miss missed intense unexpected blind gold golden"
)
# Ambiguous too, but praise where they are said of a subject: "the screen is sharp".
PREDICATES = _words("fast clear crisp sharp tender decent rich light smart modern")
# Not in the lexicon, or ambiguous there, but a clause that has one is seldom neutral.
CHARGED = (
    NEGATIONS
    | AMBIGUOUS
    | _words(
        "too so very really only even still again always ever finally just but forever highly "
        "must try beat return returned replace replaced stopped stop wait waited waiting forgot "
        "keeps kept makes make helps help allows lets provides gives adds saves easily quickly "
        "plenty tons wow yum yummy back away off because"
    )
)
# Adjectives that describe without judging, which propagation must not take for opinion words.
DESCRIPTIVE = _words(
    "other same different first second third last next new old many much few several more most "
    "own only whole entire able sure such due similar previous original main little"
)
# Verbs whose object is something that the product or the place offers.
OFFERING = _words("order include feature serve offer")

# Nouns that are no aspect, however often they are judged.
_PEOPLE = _words(
    "people person folk man woman guy girl boy lady friend buddy family husband wife hubby "
    "boyfriend girlfriend fiance partner son daughter mom mother dad father parent sister brother "
    "kid child baby toddler grandson granddaughter grandchild grandma niece nephew cousin aunt "
    "uncle neighbor coworker colleague boss customer user buyer reviewer viewer listener "
    "student teacher tourist traveler traveller local guest patron passenger adult couple "
    "group companion beginner lover god everybody anybody somebody nobody"
)
_TIMES = _words(
    "time day week weekend month year yr hour hr minute min second moment morning afternoon "
    "evening night today tonight yesterday tomorrow monday tuesday wednesday thursday friday "
    "saturday sunday january february april june july august september october november december "
    "summer winter future past age while pm birthday christmas xmas anniversary wedding holiday "
    "vacation honeymoon trip visit occasion date party gift stay"
)
_SETTINGS = _words(
    "home house apartment town city country world state neighborhood street block school college "
    "business store market mall planet earth downtown company manufacturer amazon "
    "walmart ebay costco yelp tripadvisor apple dell hp toshiba lenovo acer asus sony samsung"
)
_WHOLES = _words("product item unit device machine model brand purchase buy place spot joint")
GENERIC = _words(
    "thing stuff lot bit way problem issue trouble reason fact idea point kind sort type part "
    "piece rest end beginning start matter question answer opinion review star rating experience "
    "complaint con pro plus downside drawback advantage difference change chance choice decision "
    "mistake surprise disappointment expectation thanks thank course example luck sense mind "
    "heart life job deal need hope doubt waste shame joke pleasure fun love hit winner favorite "
    "must ton bunch plenty number amount half pair couple addition alternative replacement "
    "result situation use look try note word name news care attention effort research "
    "recommendation impression exception purpose worth help money buck dollar cent inch pound "
    "mile foot hand eye mouth top bottom middle front line level"
)
NON_ASPECTS = _PEOPLE | _TIMES | _SETTINGS | _WHOLES | GENERIC
# Alone these are generic, but they can end an aspect's name: "battery life", "delivery guy".
COMPOUND_HEADS = GENERIC | _words("time guy lady person people")
# Each of these is an aspect in some reviews and not in others, so it is never labelled.
UNCERTAIN = _words(
    "use look deal money choice amount work top bottom case side area order option version term "
    "combination form effect class study lap variety box line budget copy type mix usage task "
    "fan reader office"
)
