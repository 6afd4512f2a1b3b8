"""Questions that show the product on the demo warehouse."""

from datetime import date

from sqlchord.core.errors import SettingsError

# The day after the demo's data ends.
DEMO_AS_OF = date(2026, 7, 1)

_QUESTIONS = {
    "financials": [
        "What was Quillfeather's revenue last year?",
        "BRWK net income 2022 to 2025",
        "top 5 tech companies by market cap",
        "operating margin for Tessaly vs Nimbrel in 2025",
        "Kazehana revenue fy2025 in euros",
        "what is Pagefolk worth?",
        "Vantora share price on 4 March 2026",
        "Dow members with net income above $30bn in 2025",
        "Harrowdene Bancorp market cap",
        "Zanzibar Rocket Works revenue 2025",
    ],
    "transactions": [
        "Who bought Snapwicket?",
        "how much has Parcelwren raised in total",
        "5 biggest acquisitions of 2025",
        "number of acquisitions by TSLW per year since 2021",
        "what did Kettlequick sell for in dollars",
        "which VCs backed Ombrelle",
        "3 most active investors in healthcare",
        "top 4 states for bank failures 2008-2012",
        "when did Harrowdene Bank fail?",
        "who acquired Zanzibar Rocket Works?",
    ],
}


def demo_questions(pack_name: str) -> list[str]:
    """The last two are not to be answered: one is ambiguous, and one names an absent company."""
    if pack_name not in _QUESTIONS:
        raise SettingsError(f"The pack '{pack_name}' has no demo. Use {' or '.join(_QUESTIONS)}.")
    return list(_QUESTIONS[pack_name])
