"""What a spreadsheet says of each answer, beside its rows."""

from sqlchord.core.answers import Answer, Cell
from sqlchord.pages.wording import interpretations, warnings_in

# Excel keeps this many digits of a number, and makes the rest zeros.
EXCEL_DIGITS = 15
# Text that starts with one of these is a formula to some spreadsheet.
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")

IDENTITY = ("ref", "id", "question", "status", "truncated")
ACCOUNT = ("summary", "message", "warnings", "narrative", "standalone", "route", "readings", "sql")


def fields_of(answer: Answer) -> dict[str, Cell]:
    readings = (
        f"{each.kind}: {each.words and f'{each.words} → '}{each.meaning}"
        for each in interpretations(answer)
    )
    worked_out = {"warnings": "\n".join(warnings_in(answer)), "readings": "\n".join(readings)}
    plain = answer.model_dump(mode="json", include={*IDENTITY, *ACCOUNT} - set(worked_out))
    return plain | {name: text or None for name, text in worked_out.items()}
