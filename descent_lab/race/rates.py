"""Says in words how a race's rates came about."""

from collections.abc import Sequence

from descent_lab.scenario.model import Scenario

RULES = {
    "chosen": "Each rate chosen to arrive calmly",
    "tuned": "Each rate tuned for this race",
}
MOST_NAMED = 2


def rates_in_force(scenario: Scenario, labels: Sequence[str]) -> str:
    """For a scenario whose automatic rates are still open. Empty if no run needs a rate."""
    rated = [
        (label, entry)
        for label, entry in zip(labels, scenario.optimizers, strict=True)
        if entry.needs_rate
    ]
    rule = scenario.rates or "chosen"
    rates = [entry.params.get("lr", rule) for _, entry in rated]
    if len({*rates}) == 1:
        rule = rates[0]
    if rule not in rates:
        return "Each run at its own rate" if rated else ""
    words = RULES[rule] if isinstance(rule, str) else f"One rate for all, {rule:g}"
    others = [label for (label, _), rate in zip(rated, rates, strict=True) if rate != rule]
    named = " and ".join(others) if len(others) <= MOST_NAMED else f"{len(others)} runs"
    return f"{words}, except {named}" if others else words
