"""Choosing a battery, and saying how each of its rules came out."""

import datetime
from collections.abc import Sequence
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Battery, Expectation, Rule, UsageError
from shuffleframe.engine.plan import ALPHA
from shuffleframe.report.model import BatteryResult, Result, RuleResult


def battery_for(options: Any, expectation: Expectation) -> Battery | None:
    """Look up the battery that a command's options name, and refuse what would undo it."""
    if options.battery is None:
        return None
    battery = registry.batteries[str(options.battery)]
    if options.alpha not in (ALPHA, battery.alpha):
        raise UsageError(
            f"the battery {battery.name} has an alpha of {battery.alpha}: drop --alpha"
        )
    if options.checks:
        raise UsageError("--battery and --checks both choose the checks: give only one")
    if not any(expectation.kind in check.expectations for check in battery.checks):
        raise UsageError(f"the battery {battery.name} cannot judge against {expectation.name}")
    return battery


def battery_result(battery: Battery, results: Sequence[Result], commit: str) -> BatteryResult:
    return BatteryResult(
        name=battery.name,
        notice=battery.notice,
        method=battery.method,
        date=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        commit=commit,
        rules=[_rule_result(rule, results) for rule in battery.rules],
    )


def _rule_result(rule: Rule, results: Sequence[Result]) -> RuleResult:
    """Answer a rule with the finding of its checks that is nearest to failing."""
    found = [each for each in results if each.check in rule.checks]
    if not found:
        return RuleResult(rule.source, rule.name, "", "skipped", rule.otherwise)
    worst = min(found, key=_standing)
    return RuleResult(
        rule.source,
        rule.name,
        worst.name,
        worst.status,
        worst.summary,
        worst.p_value,
        worst.threshold,
    )


def _standing(result: Result) -> tuple[int, float]:
    ratio = result.p_value / result.threshold if result.p_value and result.threshold else 0
    return ("fail", "pass", "skipped").index(result.status), ratio
