"""Enough English inflection to make generated text look ordinary."""

import re

_IRREGULAR = """
be:was:been bear:bore:borne beat:beat:beaten become:became:become begin:began:begun bite:bit:bitten
blow:blew:blown break:broke:broken bring:brought build:built buy:bought catch:caught choose:chose:chosen
come:came:come cut:cut do:did:done draw:drew:drawn drink:drank:drunk drive:drove:driven eat:ate:eaten
fall:fell:fallen feed:fed feel:felt fight:fought find:found fly:flew:flown get:got give:gave:given
go:went:gone grow:grew:grown hang:hung have:had hear:heard hide:hid:hidden hit:hit hold:held hurt:hurt
keep:kept know:knew:known lay:laid lead:led leave:left let:let lose:lost make:made meet:met pay:paid put:put
read:read ride:rode:ridden rise:rose:risen run:ran:run say:said see:saw:seen sell:sold send:sent set:set
shake:shook:shaken shoot:shot sing:sang:sung sit:sat sleep:slept speak:spoke:spoken spend:spent stand:stood
steal:stole:stolen strike:struck swim:swam:swum take:took:taken teach:taught tell:told think:thought
throw:threw:thrown understand:understood wear:wore:worn win:won write:wrote:written
"""
_PAST = {verb: forms for verb, *forms in (entry.split(":") for entry in _IRREGULAR.split())}
_PLURALS = {
    "man": "men",
    "woman": "women",
    "child": "children",
    "person": "people",
    "have": "has",
    "be": "is",
}
VERB_FORMS = ("base", "s", "past", "done", "ing")


def plural(noun: str) -> str:
    if noun in _PLURALS:
        return _PLURALS[noun]
    if re.search(r"[^siu]s$", noun):
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search(r"(s|x|z|ch|sh|[dg]o)$", noun) else "s")


def conjugate(phrase: str, form: str) -> str:
    """A phrase that starts with a verb, in one of `VERB_FORMS`."""
    verb, space, rest = phrase.partition(" ")
    stem = verb + verb[-1] if re.fullmatch(r"[^aeiou]+[aeiou][bdgmnpt]", verb) else verb
    if form == "s":
        verb = plural(verb)
    elif form == "ing":
        verb = re.sub(r"(?<=\w[^e])e$", "", stem) + "ing"
    elif form != "base":
        regular = re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
        verb = _PAST.get(verb, [regular])[0 if form == "past" else -1]
    return verb + space + rest
