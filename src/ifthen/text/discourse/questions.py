"""What a question in words asks for."""

import re

CAUSE, EFFECT = "cause", "effect"

# The first that fits decides, so "What will Ana want to do after feeling ill?" asks for a want.
_KINDS = (
    ("xIntent", r"^why\b|^how come\b|^what made\b.* (?:do|want)|^what did \w+ want$"),
    ("xIntent", r"\b(?:motiv\w+|inten[td]\w*|purpose|goal)\b(?!.*\bnext\b)"),
    ("xAttr", r"\b(?:kind|sort|type) of (?:a )?(?:person|\w+ is)\b"),
    ("xAttr", r"\bdescri|^what \w+ \w+ like$|\bseen$"),
    ("xReact", r"^(?:\w+,? )?how\b.*\b(?:feel\w*|felt|react)\b|\bfeel(?:ing)?(?: how)?$"),
    ("xNeed", r"\b(?:need\w*|ha(?:ve|d) to|must)\b(?!.*\b(?:next|after\w*|now)\b)"),
    ("xNeed", r"\bdo (?:before|first)|\bdone before|^before\b|\bbeforehand\b"),
    (CAUSE, r"\b(?:cause[ds]?|reason|led to|because)\b|\bhappen\w* (?:before|first)"),
    ("xWant", r"\bwant|\b(?:will|would|going to|should|might)\b.*\bdo\b|\bdo (?:next|after|now)"),
    ("xEffect", r"\b(?:happen\w*|effects?|becomes? of) (?:to|with|on)\b|\baffect"),
    ("xReact", r"\b(?:feel\w*|felt|react\w*|emotions?|mood)\b"),
    (EFFECT, r"\b(?:happen\w*|effects?|results?|consequences?|outcome|next|after\w*)\b"),
    ("xIntent", r"\bwhy\b|\b(?:trying|hoping) to\b"),
    ("xWant", r"\b(?:will|would)\b.*\b(?:respond|reply|say)\b|^what does\b.* do$"),
)


def kind_of(question: str) -> str | None:
    """Return a relation for PersonX, "cause" or "effect", or None if the question fits none."""
    plain = question.lower().strip(" ?.:")
    return next((kind for kind, pattern in _KINDS if re.search(pattern, plain)), None)
