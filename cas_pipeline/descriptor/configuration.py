"""Resolving parameter values. The precedence is: the caller, settings files, the outermost aggregate, the engine."""

from collections.abc import Iterable, Iterator, Mapping

from cas_pipeline.descriptor.component import Component
from cas_pipeline.descriptor.nodes import ErrorList
from cas_pipeline.descriptor.parameters import CALLER_PRIORITY, SETTINGS_FILE_PRIORITY, Setting, convert_value
from cas_pipeline.descriptor.settings_files import ExternalSettings
from cas_pipeline.engine import Engine
from cas_pipeline.errors import OptionRef, UserError, UserErrorGroup, suggest_choice

type Candidates = list[tuple[str, Setting]]
"""Settings for the parameters of a component, each with the parameter's name, outermost first."""


class ParameterResolver:
    def __init__(
        self, caller_values: Mapping[str, object], external: ExternalSettings, language: str | None, errors: ErrorList
    ) -> None:
        self._caller_values, self._external, self._language, self._errors = caller_values, external, language, errors
        self._known_keys: set[str] = set()

    def collect_candidates(
        self, component: Component, prefix: str, inherited: Candidates, class_parameters: Iterable[str] = ()
    ) -> Candidates:
        """`class_parameters` can be set even if the descriptor does not declare them."""
        names = [*component.parameters.names, *class_parameters]
        self._known_keys.update(prefix + name for name in names)
        priority = CALLER_PRIORITY + prefix.count("/")  # A longer key is more specific.
        candidates = [
            (name, Setting(self._caller_values[prefix + name], priority=priority))
            for name in names
            if prefix + name in self._caller_values
        ]
        candidates += [(name, setting) for name, setting in inherited if name in names]
        for parameter in component.parameters.declarations:
            if assignment := self._external.find_assignment(name := parameter.node.get_text("externalOverrideName")):
                with self._errors.catch_errors():
                    value = self._external.get_value(name)
                    setting = Setting(value, parameter.group, SETTINGS_FILE_PRIORITY, assignment.location)
                    candidates.append((parameter.name, setting))
        return candidates + list(component.parameters.iter_settings())

    def select_overrides(self, aggregate: Component, candidates: Candidates, key: str) -> Candidates:
        """Return the settings that the delegate `key` inherits from the `candidates` of `aggregate`."""
        overrides = []
        for parameter in aggregate.parameters.declarations:
            settings = [setting for name, setting in candidates if name == parameter.name]
            for name in (name for _, delegate_key, name in parameter.iter_overrides() if delegate_key == key):
                if any(aggregate.delegates[key].parameters.get_groups(name)):
                    overrides += [
                        (name, setting._replace(group=parameter.group or setting.group))
                        for setting in settings
                        if parameter.group is None or setting.group in (None, parameter.group)
                    ]
                elif selected := aggregate.parameters.select_setting(settings, self._language):
                    overrides.append((name, selected._replace(group=None)))
        return overrides

    def create_engine(
        self, engine_class: type[Engine], component: Component, prefix: str, inherited: Candidates
    ) -> Engine:
        """Return the configured engine or, after an error, an unvalidated one on which the static check continues."""
        parameters, fields = component.parameters, engine_class.model_fields
        candidates, settings = self.collect_candidates(component, prefix, inherited, fields), {}
        for name in fields:
            if selected := parameters.select_setting([item for key, item in candidates if key == name], self._language):
                settings[name] = selected
        is_complete = True
        for declaration in parameters.declarations:
            parameter, location = declaration.name, declaration.node.location
            is_active = parameters.select_setting([Setting(None, declaration.group)], self._language)
            if parameter not in fields:
                message = t"{engine_class.__name__} has no parameter {parameter!r}. {suggest_choice(parameter, fields)}"
                self._errors.append(UserError(message, *location, code="unknown-parameter"))
            elif is_active and declaration.node.get_boolean("mandatory") and parameter not in settings:
                message = t"The mandatory parameter {parameter!r} has no value."
                remedy = t"Set it in the descriptor, or give {OptionRef('settings', {prefix + parameter: 'VALUE'})}."
                self._errors.append(UserError(message, *location, code="missing-parameter", remedy=remedy))
                is_complete = False
        values = {
            name: convert_value(value, fields[name].annotation, location[0].parent if location else None)
            for name, (value, _, _, location) in settings.items()
        }
        try:
            return engine_class(**values) if is_complete else engine_class.model_construct()
        except UserError as raised:
            self._errors += (
                _locate_error(error, settings, prefix, component) for error in UserErrorGroup([raised]).errors
            )
            return engine_class.model_construct()

    def iter_unknown_key_errors(self, ignored_prefixes: tuple[str, ...]) -> Iterator[UserError]:
        """Report the caller's keys that matched no parameter, except those of components that were not loaded."""
        for key in self._caller_values:
            if key in self._known_keys or key.startswith(ignored_prefixes):
                continue
            if full_keys := sorted(known for known in self._known_keys if known.endswith("/" + key)):
                suggestion = f"Write its whole key: {' or '.join(full_keys)}."
            else:
                siblings = [known for known in self._known_keys if known.rpartition("/")[0] == key.rpartition("/")[0]]
                suggestion = suggest_choice(key, siblings or self._known_keys)
            yield UserError(t"There is no parameter {key!r} to set. {suggestion}", code="unknown-parameter")


def _locate_error(error: UserError, settings: Mapping[str, Setting], prefix: str, component: Component) -> UserError:
    """Return an engine's validation `error` with the source of the invalid value."""
    name = str(error.parameters.get("parameter"))
    if (setting := settings.get(name)) and setting.priority >= CALLER_PRIORITY:
        option = OptionRef("settings", {prefix + name: setting.value})
        return UserError(t"{option}: {error.reason}", code="invalid-parameter", remedy=error.remedy)
    return error if error.file else error.with_location(*(setting and setting.location or component.node.location))
