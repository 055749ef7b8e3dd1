"""The feature templates of each decision. Every feature also sees the value being chosen.

A plain name is an atom of the German clause, and an upper-case name an earlier decision.
`m.` is the modifier in question, and `s.` the modifier chosen as the subject.
"""

from clausewise.aep.decisions import Decision

TEMPLATES: dict[Decision, list[str]] = {
    Decision.STEM: [
        # The slides' features. The lexicon's rank is a feature of every menu (see menus.py).
        "predicate", "verb", "verbs", "auxiliary_lemmas", "skeleton", "whole",
        "predicate auxiliary_lemmas", "predicate kind", "predicate subject_word",
        "predicate subject_tag", "predicate object_lemma", "predicate object_case reflexive",
        "predicate preposition", "predicate complement", "predicate complement_tag",
        "predicate later_kind", "predicate negated", "predicate second_verb", "object_lemma",
        "complement", "preposition", "subject_word",
    ],
    Decision.SPINE: [
        "kind", "skeleton", "kind introducer", "kind subject_tag object_case",
        "kind subject_tag complement_tag", "kind opening mark_after",
        "kind opening_type mark_before",
        "kind earlier_predicate", "kind introducer word_before", "STEM kind",
        "kind conjunction earlier_kind subject_tag", "STEM kind object_case subject_tag",
        "STEM predicate kind", "STEM preposition kind", "STEM kind later_kind complement_tag",
        "kind auxiliary_lemmas verb_tag subject_tag", "kind subject_word",
    ],
    Decision.VOICE: [
        "SPINE", "STEM", "SPINE auxiliary_lemmas verb_tag", "STEM predicate auxiliary_lemmas",
        "SPINE subject_word", "SPINE STEM", "STEM reflexive", "SPINE kind earlier_auxiliaries",
    ],
    Decision.SUBJECT: [
        "m.type", "m.word", "m.first m.case", "m.suffix m.role", "m.type VOICE auxiliary_lemmas",
        "m.type m.place kind", "m.role m.case STEM", "m.role m.first predicate STEM",
        "m.type subject_tag", "m.role subject_word", "m.role predicate subject_word",
        "m.role SPINE VOICE auxiliary_lemmas", "m.role m.length m.previous_type",
    ],
    Decision.OBJECT: [
        "m.type", "m.word", "m.first m.case", "m.suffix m.role", "m.type STEM", "m.first STEM",
        "m.first predicate", "m.type m.to_end m.next_type", "m.type m.previous_type",
        "m.type SUBJECT", "m.type object_case", "m.lemma STEM", "m.tag m.length m.field",
    ],
    Decision.WH: [
        "introducer", "introducer SPINE", "introducer word_before", "introducer STEM",
        "introducer mark_before later_kind", "opening SPINE",
    ],
    Decision.MODALS: [
        "VOICE SPINE", "auxiliaries VOICE", "auxiliaries verb_tag inflection VOICE",
        "auxiliaries STEM VOICE", "auxiliary_lemmas subject_word VOICE",
        "auxiliaries negated SPINE",
        "auxiliaries kind introducer VOICE", "verbs", "s.word VOICE", "s.agreement SUBJECT VOICE",
        "s.suffix s.first", "negated STEM", "auxiliaries earlier_auxiliaries kind",
        "auxiliaries opening", "auxiliaries earlier_predicate", "STEM VOICE",
    ],
    Decision.INFL: [
        "MODALS VOICE", "MODALS inflection", "MODALS STEM", "MODALS verb", "MODALS s.word",
        "MODALS SUBJECT s.agreement inflection", "MODALS s.first s.suffix", "MODALS SPINE",
        "MODALS auxiliaries verb_tag", "MODALS STEM subject_word", "MODALS SUBJECT object_first",
    ],
    Decision.MOD: [
        "m.type m.field", "m.word", "m.word m.field", "m.first m.length m.field", "m.first m.lemma",
        "m.type m.previous_type MOD", "m.type m.next_type", "m.type SPINE m.place", "m.word MODALS",
        "m.tag m.length MODALS", "m.word STEM", "m.first STEM", "m.lemma predicate STEM",
        "m.role m.word SUBJECT", "m.type m.on_previous m.on_next MOD", "m.word m.next_first",
    ],
    Decision.PREP: [
        "m.first", "m.first STEM", "m.first predicate", "m.first m.lemma", "m.lemma", "STEM",
        "m.first MOD", "m.first m.previous_lemma", "m.first m.case m.length", "m.first VOICE",
        "m.first m.next_lemma", "m.first predicate STEM",
    ],
}  # fmt: skip

# The atoms that choose each decision's menu of values, and the menu's length.
MENUS: dict[Decision, tuple[str, int]] = {
    Decision.STEM: ("predicate", 24),
    Decision.SPINE: ("kind introducer", 20),
    Decision.VOICE: ("", 2),
    Decision.SUBJECT: ("", 10),
    Decision.OBJECT: ("", 5),
    Decision.WH: ("introducer", 10),
    Decision.MODALS: ("kind auxiliaries", 28),
    Decision.INFL: ("", 8),
    Decision.MOD: ("", 6),
    Decision.PREP: ("first", 12),
}
