import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment import entailmentbank
from entailment.errors import InputError
from entailment.reading.markers import without_markers
from entailment.sentences import distinct, read_sentences

MYTH = "It is a myth that a whale is a fish."
FACTS = ["A kestrel is a falcon.", "A falcon is a bird.", "Every bird lays eggs."]
PROSE = [
    MYTH,
    "Dr. Smith of the U.S. Senate weighs approx. 80.5 kg.",
    "J. R. R. Tolkien wrote about birds, e.g. eagles.",
    "Nobody believes Paris lies in Spain.",
    "The bacterium E. coli lives in the gut of most warm-blooded animals.",
    *FACTS,
]
MARKERS = [
    *(
        [marker] * 3
        for marker in ("-", "*", "+", "•", "–", "- [ ]", "- [x]", "[ ]", ">", "> -", "    -", "Fact:")
    ),
    *(
        [form.format(label) for label in labels]
        for form in ("{}.", "{})", "({})")
        for labels in ("123", "abc", "ABC", ["i", "ii", "iii"], ["I", "II", "III"])
    ),
    *(
        [form.format(n) for n in "123"]
        for form in ("1.{}", "1.{}.", "Fact {}:", "P{}:", "sent{}:", "[{}]", "- {}.")
    ),
    ["Fact A:", "Fact B:", "Fact C:"],
    ["1.", "1.1", "1.1.1"],
    ["1.1", "1.2", "2.1"],
    ["1.", "   a.", "   b."],
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")

    def read(text, name="facts.txt"):
        (folder / name).write_text(text, encoding="utf-8")
        return read_sentences(folder / name)

    return read


@pytest.mark.parametrize("markers", MARKERS, ids=" ".join)
@pytest.mark.parametrize("facts", [FACTS, [fact.lower()[:-1] for fact in FACTS]], ids=["capitals", "lower"])
def test_markers_are_no_part_of_a_fact(read, markers, facts):
    lines = [f"{marker} {fact}" for marker, fact in zip(markers, facts, strict=True)]
    assert read("\n".join(lines)) == read("\n\n".join(lines)) == facts
    assert ">" in markers[0] or without_markers(lines) == facts


@pytest.mark.parametrize(
    "above",
    [
        "# A whale is a fish\n",
        "A whale is a fish.\n====\n",
        "A whale is a fish\n---\n",
        "Facts:\n",
        "Facts\n",
        "We know that:\n\n",
        "**Birds of prey**\n",
        "Birds of prey\n\n",
        "---\ntitle: Birds\n---\n",
        "<!-- A whale is a fish. -->\n",
        "```python\nx = 1\n```\n",
    ],
)
@pytest.mark.parametrize("marker", ["", "- ", "1. "])
def test_a_heading_is_no_fact(read, above, marker):
    assert read(above + "".join(f"{marker}{fact}\n" for fact in FACTS)) == FACTS


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("- It is a myth that\n  a whale is a fish.", [MYTH]),
        ("a) It is a myth that\na whale is a fish.\nb) Ice melts.", [MYTH, "Ice melts."]),
        ("It is a myth that\na whale is a fish", [MYTH[:-1]]),
        ("It is a myth\nthat a whale is a fish.\nIce melts.", [MYTH, "Ice melts."]),
        ("> It is a myth that\n> a whale is a fish.", [MYTH]),
        ("It is a myth that:\n- a whale is a fish.\n\nIce melts.", [MYTH, "Ice melts."]),
        ("- It is a myth that\n  - a whale is a fish.\n- Ice melts.", [MYTH, "Ice melts."]),
        ("a whale is a fish\nonly in stories.", ["a whale is a fish only in stories."]),
        ("Nobody believes\nParis is in Spain.", ["Nobody believes Paris is in Spain."]),
        ("There is one myth:\nwhales are fish.", ["There is one myth: whales are fish."]),
        ("It is a myth that\n\na whale is a fish.", [MYTH]),
        ("Whales are warm-\nblooded", ["Whales are warm-blooded"]),
        (
            "- Ice melts\nMore facts:\n- Birds fly\nFish\n====\n- Fish swim",
            ["Ice melts", "Birds fly", "Fish swim"],
        ),
        ("i.\tIce melts\nii.\tBirds fly", ["Ice melts", "Birds fly"]),
        ("Birds can:\n- fly\n- sing", ["Birds can fly", "Birds can sing"]),
        ("If it rains,\nthe street is wet", ["If it rains, the street is wet"]),
        ("Tom met Dr.\nSmith.\nIce melts.", ["Tom met Dr. Smith.", "Ice melts."]),
        ("- Tom was born in\n  1990. He is tall.", ["Tom was born in 1990.", "He is tall."]),
        ("ice is cold. the wall is 5 ft. high.", ["ice is cold.", "the wall is 5 ft. high."]),
        ("It is not known that:\n- ice melts", ["It is not known that ice melts"]),
        ("It is wrong to assume that:\n- ice melts", ["It is wrong to assume that ice melts"]),
        ("- It is a myth:\n  - ice melts\n- Fish swim", ["It is a myth: ice melts", "Fish swim"]),
        (
            "These are false:\nIce burns.\nFish fly.\n\nIce melts.",
            ["These are false: Ice burns.", "These are false: Fish fly.", "Ice melts."],
        ),
        ("If it rains:\n- the street is wet", ["If it rains, the street is wet"]),
        ("Birds eat:\n- seeds\n- worms", ["Birds eat seeds", "Birds eat worms"]),
        ("Birds lay eggs\n\n- Ice melts\n- Fish swim", ["Birds lay eggs", "Ice melts", "Fish swim"]),
        ("Limes have vitamin C. Ice melts.", ["Limes have vitamin C.", "Ice melts."]),
        ("ice melts\nwater boils\n---\nfire is hot", ["ice melts", "water boils", "fire is hot"]),
        ("Ice melts.\nBirds\n=====\nBirds fly.", ["Ice melts.", "Birds fly."]),
        ("```\nice melts\nwater boils\n```", ["ice melts", "water boils"]),
    ],
)
def test_a_fragment_is_never_a_fact(read, text, facts):
    assert read(text) == facts


@pytest.mark.parametrize(
    "text",
    [
        "Text, sound and pictures are media\nIce, snow and hail are cold",
        "Text, sound, pictures\nIce melts, too",
        "Oranges have vitamin C.\nLemons are sour.",
        "ice melts.\nwater boils.",
        "Birds lay eggs\nKestrels are birds\nGranite is rock\nIce is cold.",
        "Ice melts\nWater boils.\nParis is in France\npH is a scale",
        "this is what ice is made of\nmount st. helens is a volcano\n  snow is white",
        "E. coli is a bacterium.\nC. elegans is a worm.\nD. melanogaster is a fly.\nA. Lincoln was tall.",
        "1.1 is less than 2\n1.2 is less than 2\n2.4 GHz is a frequency",
        "> 50% of the sea is dark\n<b> is a tag\n2*3*4 is 24\n__init__ is a method\nx<5 &amp; y",
    ],
)
def test_one_sentence_on_each_line_stays_as_it_is(read, text):
    assert read(text) == [line.strip() for line in text.split("\n")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Birds lay eggs.\nFacts\nCats purr.", "line 2 looks like a header"),
        ("1,000 people live here.\n2,000 cars park here.", "line 1: expected 1 column"),
        ("fact,source\nIf it rains, the street is wet\nIce is cold,book", "line 2: a comma"),
    ],
)
def test_a_table_that_would_lose_words_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "facts.csv")


def test_a_markdown_file_loses_its_emphasis_and_links(read):
    text = "- A **whale** is a [mammal](https://example.org).\n- `x<5` and 2*3*4 is 24."
    assert read(text, "facts.md") == ["A whale is a mammal.", "x<5 and 2*3*4 is 24."]


@given(st.permutations(PROSE), st.integers(25, 100))
def test_a_paragraph_gives_its_sentences_at_any_width(read, facts, width):
    assert read(textwrap.fill(" ".join(facts), width, break_on_hyphens=False)) == facts


@given(st.permutations(PROSE), st.integers(25, 100), st.sampled_from(["- ", "1. ", "a) ", "• "]))
def test_wrapped_items_give_their_sentences(read, facts, width, marker):
    indents = {"initial_indent": marker, "subsequent_indent": " " * len(marker), "break_on_hyphens": False}
    assert read("\n".join(textwrap.fill(fact, width, **indents) for fact in facts)) == facts


@given(st.lists(st.sampled_from([*'\n\n\n  \t-=#>|`*:.,;"[]{}', "a", "A.", "1.", "fact", "that", "---"])))
def test_any_text_is_read_or_refused_with_a_message(read, pieces):
    for name in ("facts.txt", "facts.md", "facts.csv"):
        try:
            assert all(fact == fact.strip() and "\n" not in fact for fact in read("".join(pieces), name))
        except InputError as error:
            assert name in str(error)


@pytest.mark.parametrize("spell", [str, str.lower, lambda fact: f"{fact}.", lambda fact: f"{fact.lower()}."])
def test_entailmentbanks_corpus_is_read_line_for_line(read, real_data, spell):
    path = real_data / "entailmentbank" / entailmentbank.CORPUS
    corpus = list(json.loads(path.read_text()).values())
    assert read_sentences(path) == distinct(corpus)
    assert read("\n".join(map(spell, corpus))) == distinct(map(spell, corpus))
