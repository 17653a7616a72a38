"""Flow controllers. A controller is the first step of its aggregate, and routes the steps that share its key prefix."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from cas_pipeline.cas import Cas
from cas_pipeline.engine.roles import FlowController
from cas_pipeline.engine.step import Step
from cas_pipeline.errors import suggest_choice

MAX_ROUTE_LENGTH = 10_000


@dataclass(frozen=True)
class RoutedGroup:
    """A flow controller with the steps of each of its delegates."""

    controller: Step
    delegates: dict[str, list[Step | RoutedGroup]]

    def run_route(self, cas: Cas, run_step: Callable[[Step], None]) -> None:
        """Call `run_step` with each step on the route that the controller chooses for `cas`."""
        for key in self._iter_route(cas) if cas.find_view(self.controller.initial_view) else ():
            for item in self.delegates[key]:
                if isinstance(item, RoutedGroup):
                    item.run_route(cas, run_step)
                else:
                    run_step(item)

    def _iter_route(self, cas: Cas) -> Iterator[str]:
        step, keys = self.controller, list(self.delegates)
        assert isinstance(step.engine, FlowController)
        with step.wrap_errors():
            for count, delegate in enumerate(step.engine.route(step.map_cas(cas), keys)):
                if delegate not in keys:
                    suggestion = suggest_choice(str(delegate), keys)
                    message = t"routes to '{delegate}', which is not a delegate. {suggestion}"
                    raise step.create_error(message, code="unknown-delegate")
                if count == MAX_ROUTE_LENGTH:
                    message = t"has not ended after {MAX_ROUTE_LENGTH:,} delegates. Make its loop stop."
                    raise step.create_error(message, code="endless-route")
                yield delegate


def get_key_prefix(controller: Step) -> str:
    """Return the key of the aggregate of `controller` with a trailing slash, or an empty string at the top level."""
    return controller.key[: controller.key.rfind("/") + 1]


def list_routed_steps(controller: Step, steps: Sequence[Step]) -> list[Step]:
    later_steps = steps[[step.key for step in steps].index(controller.key) + 1 :]
    return list(takewhile(lambda step: step.key.startswith(get_key_prefix(controller)), later_steps))


def find_routed_keys(steps: Sequence[Step]) -> set[str]:
    """Return the keys of the steps that run only if a controller routes a CAS to them."""
    controllers = (step for step in steps if isinstance(step.engine, FlowController))
    return {step.key for controller in controllers for step in list_routed_steps(controller, steps)}


def group_routed_steps(steps: Sequence[Step]) -> Iterator[Step | RoutedGroup]:
    """Yield `steps`, with each controller and its delegates folded into one group."""
    index = 0
    while index < len(steps):
        step, routed_steps = steps[index], []
        if isinstance(step.engine, FlowController):
            delegates: dict[str, list[Step]] = {}
            for routed in (routed_steps := list_routed_steps(step, steps)):
                delegates.setdefault(routed.key.removeprefix(get_key_prefix(step)).partition("/")[0], []).append(routed)
            yield RoutedGroup(step, {key: list(group_routed_steps(group)) for key, group in delegates.items()})
        else:
            yield step
        index += 1 + len(routed_steps)
