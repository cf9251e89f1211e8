"""A job is a list of steps. Every number that a user can set carries its title and its limits."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator
from pydantic.fields import FieldInfo

from costlib.documents import Document

Band = Literal["low", "expected", "high"]
BANDS: dict[Band, str] = {"low": "Minimum", "expected": "Estimated", "high": "Maximum"}
MAX_STEPS = 50
PRICE_DAYS = (date(2015, 1, 1), date(2099, 12, 31))

_TIDY = AfterValidator(lambda number: round(number, 10).normalize())
Amount = Annotated[Decimal, Field(ge=0, le=10**12), _TIDY]
Tokens = Annotated[Decimal, Field(ge=0, le=10**8), _TIDY]
Few = Annotated[Decimal, Field(ge=0, le=10_000), _TIDY]
Share = Annotated[Decimal, Field(ge=0, le=1), _TIDY]
Name = Annotated[str, Field(min_length=1, max_length=200)]


class Range(Document):
    """A single number stands for all three, and a missing end for the expected value."""

    low: Amount = Field(title="Fewest calls")
    expected: Amount = Field(title="Expected calls")
    high: Amount = Field(title="Most calls")

    @model_validator(mode="before")
    @classmethod
    def _filled(cls, given: Any) -> Any:
        fields = given if isinstance(given, dict) else {"expected": given}
        return dict.fromkeys(BANDS, fields["expected"]) | fields if "expected" in fields else fields

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if not self.low <= self.expected <= self.high:
            raise ValueError("the expected number must lie between the lowest and the highest")
        return self

    @classmethod
    def of(cls, low: Decimal | int, expected: Decimal | int, high: Decimal | int) -> "Range":
        """A range that we worked out, and so do not check."""
        return cls.model_construct(low=Decimal(low), expected=Decimal(expected), high=Decimal(high))

    def at(self, band: Band) -> Decimal:
        return {"low": self.low, "expected": self.expected, "high": self.high}[band]

    def times(self, factor: Decimal | int) -> "Range":
        return Range.of(*(self.at(band) * factor for band in BANDS))


class Call(Document):
    """One call, on average."""

    prompt_tokens: Tokens = Field(title="Prompt tokens")
    completion_tokens: Tokens = Field(title="Completion tokens", description="Reasoning counts as completion.")
    cache_share: Share = Field(
        Decimal(0), title="Cached share", description="The share of the prompt's text that is read from a cache."
    )
    tier: Name = "standard"


class Tools(Document):
    tool_calls: Few = Field(Decimal(1), title="Tool calls per model call")
    cost_per_tool_call: Few | None = Field(
        None,
        ge=0,
        le=10_000,
        title="Cost per tool call, $",
        description="External APIs, databases and search. Left out while empty.",
    )


class Step(Tools, Call):
    name: Name
    model: Name | None = None
    calls: Range
    images: Few = Field(Decimal(0), title="Images per call")
    image_width: int | None = Field(None, ge=1, le=100_000, title="Image width, px")
    image_height: int | None = Field(None, ge=1, le=100_000, title="Image height, px")
    pdf_pages: Few = Field(Decimal(0), title="PDF pages per call")
    detail: Name | None = None

    @model_validator(mode="after")
    def _images_have_a_size(self) -> Self:
        if self.images and not (self.image_width and self.image_height):
            raise ValueError("images need a width and a height")
        return self


class Job(Document):
    title: ClassVar[str]
    # How a sentence names what is priced.
    subject: ClassVar[str] = "This job"
    # Readers' words for the steps' names.
    layers: ClassVar[Mapping[str, str]] = {}
    # The fields that say how large the job is. A budget can be solved for each.
    sizes: ClassVar[tuple[str, ...]] = ()

    kind: str
    # With none, today's prices.
    priced_on: date | None = Field(None, ge=PRICE_DAYS[0], le=PRICE_DAYS[1])

    def plan(self) -> list[Step]:
        raise NotImplementedError

    def assumptions(self) -> list[str]:
        """How the calls and their sizes come about."""
        return []

    def title_of(self, step: str) -> str:
        return self.layers.get(step, step)


class StepList(Job):
    title = "Your own steps"

    kind: Literal["steps"] = "steps"
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({step.name for step in self.steps}) < len(self.steps):
            raise ValueError("two steps have the same name")
        return self

    def plan(self) -> list[Step]:
        return list(self.steps)


def numbers(kind: type[BaseModel]) -> dict[str, FieldInfo]:
    """The fields that a form shows as numbers, and that a sensitivity run moves."""
    return {name: field for name, field in kind.model_fields.items() if field.title}


def limits(field: FieldInfo) -> tuple[int, int]:
    """The least and the most that a number may be."""
    rules = {bound: getattr(rule, bound) for rule in field.metadata for bound in ("ge", "le") if hasattr(rule, bound)}
    return rules["ge"], rules["le"]
