"""The paper's re-categorisation rules. Each looks at one node and proposes the groups around it.

Role frames and templates need no inverse of their own: their category spells out the nodes
that they absorb, and `unpack_plain` restores those.
"""

import re

from amrpipe.amr.graph import split_sense, unquote
from amrpipe.recategorize.nodes import (
    CONCEPT,
    DATE,
    JOINER,
    NAME,
    NUMBER,
    Packed,
    Part,
    fixed_parts,
    pack_plain,
    unpack_plain,
)
from amrpipe.recategorize.view import Group, View
from amrpipe.resources.morphology import DERIVED, EQUAL

FIRST_NAME = f"name{JOINER}{NAME}"  # the paper's B_Ner
_ROLE_FRAMES = ("have-org-role-91", "have-rel-role-91")
_MANY_VALUED = ("date-entity", "score-entity")
_TEMPLATES = {
    "person": (":ARG0-of", ":ARG1-of"),
    "thing": (":ARG1-of", ":ARG0-of", ":ARG2-of"),
    "most": (":degree-of",),
    "monetary-quantity": (":unit", ":ARG2-of", ":ARG1-of", ":quant"),
    "temporal-quantity": (":unit", ":ARG3-of"),
    "date-entity": (":weekday", ":dayperiod", ":season"),
}


def pack_name(view: View, node: int, with_type: bool = True) -> list[Group]:
    """(city :name (name :op1 "New" :op2 "York")) becomes name&Ner[city](New), Ner(York)."""
    if view.label(node) != "name":
        return []
    operands = sorted(
        (int(role[3:]), child)
        for role, child in view.branches[node]
        if re.fullmatch(r":op\d{1,4}", role) and view.is_constant(child)
    )
    if not operands:
        return []
    (first, text), *rest = [(child, unquote(view.label(child))) for _, child in operands]
    entity = [e for e in view.neighbours(node, ":name-of") if not view.is_constant(e)][:with_type]
    packed = Packed(FIRST_NAME, text, view.label(entity[0]) if entity else "")
    return [
        Group(packed, (*entity, node, first), "names"),
        *(Group(Packed(NAME, text), (child,), "names") for child, text in rest),
    ]


def unpack_name(packed: Packed, continues_name: bool) -> list[Part]:
    if packed.category == NAME and continues_name:
        return [Part(NAME, packed.label)]
    return [*fixed_parts(packed.aux), Part(CONCEPT, "name"), Part(NAME, packed.label)]


def pack_role(view: View, node: int) -> list[Group]:
    """(person :ARG0-of (have-rel-role-91 :ARG2 aunt)) becomes have-rel-role-91[person](aunt)."""
    if view.label(node) not in _ROLE_FRAMES:
        return []
    titles = view.neighbours(node, ":ARG2") or view.neighbours(node, ":ARG1")
    if not titles or view.is_constant(titles[0]):
        return []
    holders = [h for h in view.neighbours(node, ":ARG0") if view.label(h) == "person"]
    holders = [holder for holder in holders if holder != titles[0]][:1]
    packed = pack_plain(view.amr.nodes[titles[0]], view.label(node))
    packed = packed._replace(aux="person" if holders else "")
    return [Group(packed, (*holders, node, titles[0]), "roles")]


def pack_entity(view: View, node: int) -> list[Group]:
    """(date-entity :month 6 :year 1985) becomes date-entity(6), date-entity(1985)."""
    entity = view.label(node)
    if view.is_constant(node) or not entity.endswith("-entity") or entity.startswith("rate-"):
        return []
    values = {
        child: role
        for role, child in view.branches[node]
        if view.is_constant(child) and child not in view.claimed
        if role not in (":polarity", ":mode")
    }
    fields = sorted((role, view.label(child)) for child, role in values.items())
    for word in view.words if entity == "date-entity" else ():
        if fields and fields == sorted(_date_fields(word.text)):
            packed = Packed(f"{entity}{JOINER}{DATE}", word.text)
            return [Group(packed, (node, *values), "entities")]
    children = list(values) if entity in _MANY_VALUED else list(values)[:1]
    return [
        Group(pack_plain(view.amr.nodes[child], entity), (node, child)[place > 0 :], "entities")
        for place, child in enumerate(children)
    ]


def unpack_entity(packed: Packed, previous: Packed | None) -> list[Part]:
    """The values of one date or score that follow one another share their parent."""
    parts = unpack_plain(packed)
    if packed.kind == DATE:
        return parts[:-1] + [Part(NUMBER, value) for _, value in _date_fields(packed.label)]
    entity = packed.category.split(JOINER)[0]
    if entity in _MANY_VALUED and previous and previous.category.startswith(entity + JOINER):
        return parts[-1:]
    return parts


def _date_fields(text: str) -> list[tuple[str, str]]:
    """YYMMDD or YYYYMMDD, in which a month or day of 00 is not given."""
    date = re.fullmatch(r"([0-9]{2})?([0-9]{2})([01][0-9])([0-3][0-9])", text)
    if date is None:
        return []
    century, year, month, day = date.groups()
    year = (century or ("19" if year >= "70" else "20")) + year
    fields = ((":year", int(year)), (":month", int(month)), (":day", int(day)))
    return [(role, str(value)) for role, value in fields if value]


def pack_template(view: View, node: int) -> list[Group]:
    """(person :ARG0-of teach-01) becomes person(teach), unless a word says "person" itself."""
    head = view.label(node)
    fixed = [node]
    if split_sense(head)[0] == "play":
        players = [p for p in view.neighbours(node, ":ARG0") if view.label(p) == "person"]
        if not players or view.likeness(players[0]) == EQUAL:
            return []
        fixed.append(players[0])
    roles = _TEMPLATES.get(head, (":unit",) if head.endswith("-quantity") else ())
    roles = (":ARG2",) if len(fixed) == 2 else roles
    if not roles or view.is_constant(node) or view.likeness(node) == EQUAL:
        return []
    matching = [
        other
        for other in view.neighbours(node, *roles)
        if other not in fixed and not view.is_constant(other)
        if view.likeness(other) or other in view.neighbours(node, ":unit")
    ]
    if len(matching) != 1:
        return []
    packed = pack_plain(view.amr.nodes[matching[0]], *map(view.label, fixed))
    name = head if head in _TEMPLATES else "play" if len(fixed) == 2 else "X-quantity"
    return [Group(packed, (*fixed, matching[0]), f"templates: {name}")]


def pack_negation(view: View, node: int) -> list[Group]:
    """(happy-01 :polarity -) becomes -(happy) where the word is "unhappy"."""
    signs = [sign for sign in view.neighbours(node, ":polarity") if view.label(sign) == "-"]
    if not signs or view.likeness(node) >= DERIVED or view.likeness(node, negated=True) < DERIVED:
        return []
    return [Group(pack_plain(view.amr.nodes[node], "-"), (signs[0], node), "templates: negation")]
