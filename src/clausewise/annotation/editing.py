"""What each edit does to a draft."""

from msgspec import structs

from clausewise.annotation import records
from clausewise.annotation.frames import Draft
from clausewise.annotation.guessing import Adviser
from clausewise.annotation.records import Argument, Edit
from clausewise.annotation.role_table import checked_name
from clausewise.errors import ClausewiseError


def apply_edit(draft: Draft, edit: Edit, role: str | None, adviser: Adviser) -> str:
    """Make the edit, and describe it. `role` is the key of the role that it names, if any."""
    predicate, name = edit.predicate, draft.form(edit.predicate)
    match edit:
        case records.AddPredicate(sense=sense):
            if draft.has_predicate(predicate):
                raise ClausewiseError(f"“{name}” is a predicate already")
            draft.put(adviser.frame(predicate))
            if sense is not None:
                _set_sense(draft, predicate, sense)
            return f"add the predicate “{name}”"
        case records.RemovePredicate():
            draft.remove(predicate)
            return f"remove the predicate “{name}”"
        case records.SetSense(sense=sense):
            _set_sense(draft, predicate, sense)
            return f"change the sense of “{name}”"
        case records.AddArgument():
            return f"add the argument “{draft.form(_add_argument(draft, edit, role, adviser))}”"

    old = draft.argument(predicate, edit.head)
    head, span, name = old.head, (old.start, old.end), draft.form(old.head)
    match edit:
        case records.RemoveArgument():
            draft.replace_argument(predicate, head, None)
            return f"remove the argument “{name}”"
        case records.SetRole():
            what = "change the role"
        case records.MoveHead(to=head):
            what = "move the head"
            if not old.start <= head < old.end:
                span = draft.suggested_span(predicate, head, without=old.head)
        case records.SetSpan(start=start, end=end):
            what, span = "move the span", (start, end)
            draft.check_span(span)
            if not start <= head < end:
                head = draft.head_of(predicate, span)
    draft.replace_argument(predicate, old.head, Argument(head, *span, role or old.role))
    return f"{what} of “{name}”"


def _set_sense(draft: Draft, predicate: int, sense: str) -> None:
    frame, sense = draft.frame(predicate), checked_name(sense, "sense")
    draft.put(structs.replace(frame, sense=sense, doubtful=False, doubtful_sense=False))


def _add_argument(
    draft: Draft, edit: records.AddArgument, role: str | None, adviser: Adviser
) -> int:
    predicate, head, span = edit.predicate, edit.head, edit.span
    if span is None:
        if head is None:
            raise ClausewiseError("an argument needs a word or a span")
        span = draft.suggested_span(predicate, head)
    draft.check_span(span)
    head = draft.head_of(predicate, span) if head is None else head
    if not span[0] <= head < span[1]:
        raise ClausewiseError(f"the span does not hold its head, “{draft.form(head)}”")
    if role is None:
        if not (choices := adviser.role_choices(draft.frame(predicate), head)):
            raise ClausewiseError("there is no role yet; name one")
        role = adviser.roles.key(choices[0].name)
    draft.replace_argument(predicate, head, Argument(head, *span, role))
    return head
