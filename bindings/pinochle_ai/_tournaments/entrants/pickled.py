"""A user's class or object, pickled for the workers."""

import io
import pickle
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, Self

from pinochle_ai._agents import MODULE_PREFIX
from pinochle_ai._tournaments.entrants.fingerprint import is_imported, settings_of
from pinochle_ai._tournaments.entrants.needs import is_own_module


@dataclass(frozen=True)
class Pickled:
    agent: bytes
    settings: bytes  # of imported classes: an edit made since their import is in no file

    @classmethod
    def of(cls, agent: object, files: Collection[str]) -> Self:
        """`files` are texts in the agent that name files, which a worker may keep elsewhere."""
        import cloudpickle  # unlike pickle, it can send a class defined in a script or a notebook

        # No worker can import these: an agent file that was loaded here, and a script under multiprocessing.
        for key, module in list(sys.modules.items()):
            if key.startswith((MODULE_PREFIX, "__mp_main__")):
                cloudpickle.register_pickle_by_value(module)

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, value: object) -> tuple[bytes, bool] | None:
                if (type(value) is str or isinstance(value, PurePath)) and str(value) in files:
                    return str(value).encode("utf-8", "surrogatepass"), isinstance(value, PurePath)
                return None

        kind = agent if isinstance(agent, type) else type(agent)
        own = [
            base for base in kind.__mro__ if is_imported(base) and is_own_module(sys.modules[base.__module__])
        ]
        data = io.BytesIO()
        try:
            (Pickler if files else cloudpickle.Pickler)(data).dump(agent)
            return cls(data.getvalue(), pickle.dumps([(base, settings_of(base)) for base in own]))
        except Exception as error:
            raise ValueError(
                f"{kind.__name__} cannot be pickled for the workers ({error}); "
                "enter its class, and build what cannot be pickled in __init__"
            ) from error

    def apply_settings(self) -> None:
        for base, settings in pickle.loads(self.settings):
            for name, value in settings.items():
                if pickle.dumps(settings_of(base).get(name, ...)) != pickle.dumps(value):
                    setattr(base, name, value)

    def load(self, relocated: Callable[[Any], Any]) -> Any:
        class Unpickler(pickle.Unpickler):
            def persistent_load(self, key: tuple[bytes, bool]) -> object:
                text = key[0].decode("utf-8", "surrogatepass")
                return relocated(Path(text) if key[1] else text)

        return Unpickler(io.BytesIO(self.agent)).load()
