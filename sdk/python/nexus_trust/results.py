"""What the verifier says of a case. The members are those of `nexus verify --json`."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

Verdict = Literal["pass", "suspicious", "fail", "inconclusive"]
Standing = Literal["supported", "contradicted", "evasive", "undecided"]
FailOn = Literal["fail", "suspicious", "inconclusive"]

REJECTED: dict[FailOn, tuple[Verdict, ...]] = {
    "fail": ("fail",),
    "suspicious": ("fail", "suspicious"),
    "inconclusive": ("fail", "suspicious", "inconclusive"),
}


@dataclass(frozen=True)
class Quote:
    """Words of an agent's answer, or of the source at an index. `span` counts UTF-8 bytes."""

    text: str
    span: tuple[int, int]
    agent: str | None
    source: int | None
    file: str | None
    page: int | None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        origin = {name: data.get(name) for name in ("agent", "source", "file", "page")}
        return cls(text=data["text"], span=tuple(data["span"]), **origin)


@dataclass(frozen=True)
class Statement:
    """`words` are those that are most in doubt, and `passage` is what the statement was held against."""

    span: tuple[int, int]
    standing: Standing
    risk: float
    rule: str
    words: Quote | None
    passage: Quote | None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        quotes = {name: Quote.from_json(data[name]) if name in data else None for name in ("words", "passage")}
        return cls(span=tuple(data["span"]), standing=data["standing"], risk=data["risk"], rule=data["rule"], **quotes)


@dataclass(frozen=True)
class AgentResult:
    agent: str
    standing: Standing
    statements: list[Statement]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["agent"], data["standing"], [Statement.from_json(each) for each in data["statements"]])


@dataclass(frozen=True)
class Finding:
    code: str
    rule: str
    severity: Literal["error", "warning"]
    agents: list[str]
    message: str
    next: str
    evidence: list[Quote]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        plain = {name: data[name] for name in ("code", "rule", "severity", "agents", "message", "next")}
        return cls(evidence=[Quote.from_json(each) for each in data["evidence"]], **plain)


@dataclass(frozen=True, repr=False)
class Result:
    """It is true only for `pass`, so `assert verify(...)` does what it says."""

    id: Any
    verdict: Verdict
    score: float
    basis: Literal["sources", "agreement"]
    best: str | None
    agents: list[AgentResult]
    findings: list[Finding]
    unread: list[str]
    """If the case had no sources: its members that hold text and were not read."""
    json: dict[str, Any] = field(compare=False)
    """All of it, as the command prints it."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            id=data["id"],
            verdict=data["verdict"],
            score=data["score"],
            basis=data["basis"],
            best=data["best"],
            agents=[AgentResult.from_json(each) for each in data["agents"]],
            findings=[Finding.from_json(each) for each in data["findings"]],
            unread=data.get("unread", []),
            json=data,
        )

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @property
    def reason(self) -> str:
        """The verdict and its findings, in one line."""
        messages = "; ".join(finding.message for finding in self.findings)
        return f"{self.verdict}: {messages}" if messages else self.verdict

    def fails(self, fail_on: FailOn) -> bool:
        """Whether the verdict is `fail_on` or a worse one."""
        return self.verdict in REJECTED[fail_on]

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<Result {self.reason}>"
