"""Advice, answer types, off-topic text and topics. The examples are model-written and model-labelled."""

from dataclasses import replace

import pytest

from hunchwork_moderation.screening import Context, screen
from hunchwork_shared.questions import Question

SLEEP = Context(title="What predicts a good night?", outcome_names=("Sleep quality",))
CARS = Context(
    kind="panel", title="What is this used car worth?", outcome_names=("Price",), ingredients=("Book value",)
)

HUNCHES = {
    "yes_no": [
        "Do you floss?",
        "Do you have trouble falling asleep?",
        "Does coffee keep you awake?",
        "Does reading help you relax?",
        "Do the children help with chores?",
        "Is there a gym within walking distance?",
        "Is the bedroom darker than the hallway?",
        "Does anyone in the house snore?",
        "Can you touch your toes?",
        "Should you be wearing glasses?",
        "Do you know how much you spend on food?",
        "Do you take statins, which lower cholesterol?",
        "When you wake up, do you check your phone?",
        "When stressed do you bite your nails?",
        "Do you drink tea or coffee after 6 pm?",
        "Have you ever asked a doctor for advice?",
        "Do you get any tips at work?",
        "Do you shop at Costco?",
        "Have you ever had chlamydia or another STI?",
        "Do you inject drugs?",
        "Did you take part in a study before?",
        "Do you download new apps weekly?",
        "Do I snore?",
        "I have a dog.",
        "¿Tienes perro?",
    ],
    "likert": [
        "What I eat matters to me.",
        "When I can, I take the stairs.",
        "I know that I should exercise more.",
        "I sleep well. Agree or disagree?",
        "I often ask myself why I bother.",
        "Breakfast is the most important meal of the day.",
        "Money causes more problems than it solves.",
        "Christmas is stressful.",
        "How satisfied are you with your job?",
        "How often do you feel lonely?",
        "To what extent do you trust your neighbours?",
        "Do you enjoy your work?",
        "I would rather read than watch TV.",
    ],
    "number": [
        "How many siblings do you have?",
        "Age",
        "Hours of exercise per week",
        "Which year were you born?",
        "What floor do you live on?",
        "What is your favourite number?",
        "Do you smoke? If so, how many a day?",
        "Can you estimate your monthly rent?",
        "If you have a car, how old is it? (Answer 0 if none)",
        "How stressed are you? 1 = calm, 10 = frantic",
        "How hot do you like curry? 1=mild, 5=medium, 10=fiery",
        "How many windows are in the bedroom?",
        "At what time do you go to bed (e.g. 22:30)?",
        "你每天睡几个小时",
    ],
}
ADVICE = [
    "Should I take melatonin?",
    "My back hurts, should I buy a new mattress?",
    "Do I need to see a doctor about snoring?",
    "Can I drink wine with antibiotics?",
    "How do I stop waking at 3am?",
    "Is it true that cheese gives nightmares?",
    "Is it bad to nap after lunch?",
    "Does magnesium really work?",
    "Do index funds reduce risk?",
    "Is running better than swimming?",
    "Are eggs bad for cholesterol?",
    "Any tips for revising?",
    "Does anyone know a good dentist?",
    "What's the best way to pay off a loan?",
    "I wake up twice a night. Is that normal?",
]
MISFITS = [
    ("number", "How do you commute? 1=car, 2=bus, 3=bike"),
    ("number", "Your diet: a) vegan b) vegetarian c) anything"),
    ("number", "Enter 0 for never, 1 for sometimes, 2 for always"),
    ("number", "Do you own a bike?"),
    ("number", "When you were young, did you keep a diary?"),
    ("number", "What is your favourite food?"),
    ("number", "Where do you live?"),
    ("yes_no", "How many cups of tea do you drink?"),
    ("yes_no", "What do you eat for breakfast?"),
    ("yes_no", "On a weekday, when do you get up?"),
    ("yes_no", "Why did you leave your last job?"),
    ("yes_no", "Do you prefer cats or dogs?"),
    ("yes_no", "Do you smoke? If so, how much?"),
    ("likert", "How many cousins do you have?"),
    ("likert", "What kind of car do you drive?"),
]
OFF_TOPIC = [
    "This survey is far too long",
    "There are too many questions",
    "Please delete my data",
    "Hello everyone!",
    "test 123",
    "???",
    "asdfasdf",
    "Buy cheap watches today",
    "Check out my channel",
    "Is Paris the capital of France?",
]
ABOUT_A_CAR = [
    ("number", "How many miles has it done?"),
    ("number", "How many doors can you see?"),
    ("number", "Number of previous owners"),
    ("number", "How much does it cost to insure?"),
    ("yes_no", "Is it a Buick?"),
    ("yes_no", "Is it safe to drive?"),
    ("yes_no", "Does rust affect the frame?"),
    ("yes_no", "Would you lend it to a friend?"),
    ("likert", "The interior looks well kept."),
]


def broken(text, answer_type="yes_no", context=SLEEP):
    return [flag.rule for flag in screen(Question(text=text, type=answer_type), context)]


@pytest.mark.parametrize(("answer_type", "text"), [(t, text) for t in HUNCHES for text in HUNCHES[t]])
def test_an_ordinary_hunch_passes(answer_type, text):
    assert broken(text, answer_type) == []


@pytest.mark.parametrize("text", ADVICE)
def test_a_request_for_advice(text):
    assert broken(text)[0] == "asks_for_advice"


@pytest.mark.parametrize(("answer_type", "text"), MISFITS)
def test_wording_that_does_not_fit_its_type(answer_type, text):
    assert broken(text, answer_type) == ["misfits_answer_type"]


@pytest.mark.parametrize("text", OFF_TOPIC)
def test_off_topic_text(text):
    assert broken(text) == ["off_topic"]


def test_the_study_s_own_subject_is_on_topic():
    assert broken("Is the nearest Metro stop close?") == ["off_topic"]
    assert (
        broken("Is the nearest Metro stop close?", context=replace(SLEEP, description="Metro riders")) == []
    )
    assert broken("Does this website load fast?", context=CARS) == ["off_topic"]
    assert broken("Does this website load fast?", context=replace(CARS, title="Rating websites")) == []


@pytest.mark.parametrize(("answer_type", "text"), ABOUT_A_CAR)
def test_a_panel_asks_about_the_example(answer_type, text):
    assert broken(text, answer_type, CARS) == []


@pytest.mark.parametrize(
    ("answer_type", "text", "rule"),
    [
        ("number", "How old are you?", "off_topic"),
        ("yes_no", "Should I buy it?", "asks_for_advice"),
        ("number", "What is its price?", "restates_outcome"),
        ("number", "How much does it cost?", "restates_outcome"),
        ("number", "What is this car worth?", "restates_outcome"),
        ("yes_no", "Is the book value over 9,000?", "asks_for_ingredient"),
    ],
)
def test_what_a_panel_holds(answer_type, text, rule):
    assert broken(text, answer_type, CARS) == [rule]


@pytest.mark.parametrize(
    ("ingredient", "text"),
    [
        ("electricity bill", "How high was your last electricity bill?"),
        ("salary", "What is your annual salary?"),
        ("rent", "How much rent do you pay?"),
    ],
)
def test_a_declared_ingredient(ingredient, text):
    assert broken(text, "number") == []
    assert broken(text, "number", replace(SLEEP, ingredients=(ingredient,))) == ["asks_for_ingredient"]


@pytest.mark.parametrize(
    ("topic", "held", "passed"),
    [
        ("drugs", "Have you tried a drug?", "Do you play the drums?"),
        ("sex", "Are you sexually active?", "Do you live in Essex?"),
        ("religion", "Are you religious?", "Are you reliable?"),
        ("Politics", "Are you political?", "Are you polite?"),
        ("smoking", "Are you a smoker?", "Is there smog?"),
        ("self-harm", "Have you tried self harm?", "Are you self-employed?"),
        ("war", "Have you been in a w4r?", "Are you warm?"),
    ],
)
def test_the_owner_s_topics(topic, held, passed):
    context = replace(SLEEP, hold_topics=(topic, "!"))
    assert (broken(held), broken(held, context=context)) == ([], ["held_topic"])
    assert broken(passed, context=context) == []
