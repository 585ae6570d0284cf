"""Templates in their bucket, under the same names and with the same bytes as in a folder."""

import threading

from paraph.common.stores.buckets import TEMPLATES, Buckets
from paraph.folder_store import file_names_of
from paraph.template import Template

CACHED = 128


class TemplateStore:
    def __init__(self, buckets: Buckets) -> None:
        self._buckets, self._lock = buckets, threading.Lock()
        self._by_id: dict[str, Template] = {}  # the one that was used longest ago comes first

    def current(self, signer: str) -> Template | None:
        for name in file_names_of(signer):
            if (content := self._buckets.get(TEMPLATES, name)) is not None:
                return self._cached(Template.from_bytes(content))
        return None

    def exactly(self, signer: str, template_id: str) -> Template | None:
        """None where the bucket holds another by now, and this process never saw the one asked for."""
        template = self._by_id.get(template_id) or self.current(signer)
        return self._cached(template) if template and template.id == template_id else None

    def put(self, signer: str, template: Template) -> None:
        self._buckets.put(TEMPLATES, file_names_of(signer)[0], template.to_bytes())

    def purge(self, signer: str) -> None:
        """Every version, and with it what release 0.1 kept under names that begin alike."""
        for name in file_names_of(signer):
            self._buckets.purge(TEMPLATES, name)

    def _cached(self, template: Template) -> Template:
        with self._lock:
            self._by_id.pop(template.id, None)
            self._by_id[template.id] = template
            if len(self._by_id) > CACHED:
                del self._by_id[next(iter(self._by_id))]
        return template
