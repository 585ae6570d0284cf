"""Templates in their bucket, under the same names and with the same bytes as in a folder."""

import threading

from paraph.common.stores.buckets import TEMPLATES, Buckets
from paraph.folder_store import file_names_of
from paraph.template import Template

CACHED = 128


class TemplateStore:
    def __init__(self, buckets: Buckets) -> None:
        self._buckets, self._lock = buckets, threading.Lock()
        self._by_id: dict[str, Template] = {}  # an LRU cache: the least recently used comes first

    def current(self, signer: str) -> Template | None:
        content = self._content_of(signer)
        return None if content is None else self._cached(Template.from_bytes(content))

    def relearned(self, signer: str) -> Template | None:
        """The signer's template, but only if loading it took a relearning, because it is from another model."""
        content = self._content_of(signer)
        template = Template.from_bytes(content) if content else None
        return template if template and template.original_id and template.to_bytes() != content else None

    def exactly(self, signer: str, template_id: str) -> Template | None:
        """The template with this id. None if it has been replaced in the bucket and is not in this process's cache."""
        template = self._by_id.get(template_id) or self.current(signer)
        return self._cached(template) if template and template.id == template_id else None

    def put(self, signer: str, template: Template) -> None:
        self._buckets.put(TEMPLATES, file_names_of(signer)[0], template.to_bytes())

    def purge(self, signer: str) -> None:
        """Deletes every version of the template, and the files that release 0.1 kept under the same prefix."""
        for name in file_names_of(signer):
            self._buckets.purge(TEMPLATES, name)

    def _content_of(self, signer: str) -> bytes | None:
        contents = (self._buckets.get(TEMPLATES, name) for name in file_names_of(signer))
        return next((content for content in contents if content is not None), None)

    def _cached(self, template: Template) -> Template:
        with self._lock:
            self._by_id.pop(template.id, None)
            self._by_id[template.id] = template
            if len(self._by_id) > CACHED:
                del self._by_id[next(iter(self._by_id))]
        return template
