from dataclasses import dataclass, field

from ifthen.documents import Document
from ifthen.knowledge import Tail


@dataclass(frozen=True, slots=True)
class Guess(Document):
    json_properties = ("share",)

    tails: dict[str, tuple[Tail, ...]]
    label: int | None = None
    warnings: tuple[str, ...] = ()
    binding: object = field(default=None, repr=False)

    @property
    def share(self) -> float:
        return 1 / 3


def test_the_json_is_the_shown_fields_rounded_and_then_the_named_properties():
    guess = Guess({"xReact": (Tail("glad", "glad", -1.234567),)}, binding=object())
    assert guess.to_dict() == {
        "tails": {"xReact": [{"text": "glad", "template": "glad", "log_prob": -1.2346}]},
        "label": None,
        "share": 1 / 3,
    }
    assert Guess({}, warnings=("Too long.",)).to_dict()["warnings"] == ["Too long."]
