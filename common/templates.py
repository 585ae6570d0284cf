"""Templates in their bucket, under the same names and with the same bytes as in a folder."""

from collections import OrderedDict

from common.buckets import TEMPLATES, Buckets
from paraph.folder_store import file_name_of
from paraph.template import Template

CACHED = 32


class TemplateStore:
    def __init__(self, buckets: Buckets) -> None:
        self._buckets = buckets
        self._by_id: OrderedDict[str, Template] = OrderedDict()

    def current(self, signer: str) -> Template | None:
        content = self._buckets.get(TEMPLATES, file_name_of(signer))
        if content is None:
            return None
        template = Template.from_bytes(content)
        self._by_id[template.id] = template
        self._by_id.move_to_end(template.id)
        if len(self._by_id) > CACHED:
            self._by_id.popitem(last=False)
        return template

    def exactly(self, signer: str, template_id: str) -> Template | None:
        """The template that a chain began with. None where it has been replaced and this process never saw it."""
        template = self._by_id.get(template_id) or self.current(signer)
        return template if template and template.id == template_id else None

    def exists(self, signer: str) -> bool:
        return bool(self._buckets.headers(TEMPLATES, file_name_of(signer), None))

    def put(self, signer: str, template: Template) -> None:
        self._buckets.put(TEMPLATES, file_name_of(signer), template.to_bytes())

    def remove(self, signer: str) -> None:
        self._buckets.delete(TEMPLATES, file_name_of(signer))
