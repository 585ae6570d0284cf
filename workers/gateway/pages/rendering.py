import base64
from functools import partial
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from paraph.common.records.keys import decoded_key, file_name_in
from paraph.common.records.scans import ScanResult
from paraph.common.records.signers import title_of
from paraph.results import Decision, Result
from paraph.workers.cli.output import score_text

FAILED = "The check itself failed, which says nothing about the signature. The operator can run it again."


def _data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _odds(score: float) -> str:
    """A score in plain words."""
    if abs(score) < 0.2:
        return "Such a signature is about as likely from the signer as from a skilled forger."
    times = "over 1,000" if abs(score) > 3 else f"about {float(f'{10 ** abs(score):.1g}'):,.0f}"
    likelier, other = ("the signer", "a skilled forger")[:: 1 if score > 0 else -1]
    return f"Such a signature is {times} times likelier from {likelier} than from {other}."


def _reason(result: ScanResult | Result) -> str:
    """Leaves out what is for the operator: the exception behind a failure, and the key of a copied sample."""
    if original := result.copied_reference:
        return result.reason.replace(original, f"“{title_of(original)}”")
    return FAILED if result.decision is Decision.FAILED else result.reason.partition(" Given up after")[0]


_templates = Environment(loader=PackageLoader("paraph.workers.gateway"), autoescape=True, undefined=StrictUndefined)
_templates.filters |= {
    "as_typed": decoded_key,
    "data_url": _data_url,
    "file_name": file_name_in,
    "odds": _odds,
    "reason": _reason,
    "sample_title": title_of,
    "score": score_text,
    "quoted": partial(quote, safe=""),
    "words": lambda name: name.replace("_", " "),
    "moment": lambda moment: f"{moment:%Y-%m-%d %H:%M} UTC",
}


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    user = getattr(request.state, "user", None)
    return HTMLResponse(_templates.get_template(template).render(values, user=user, path=request.url.path), status)
