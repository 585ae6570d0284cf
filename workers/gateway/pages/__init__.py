"""The pages for clerks, reviewers and administrators. Whatever they change, they change through the API."""

from fastapi import APIRouter

from paraph.workers.gateway.pages import administration, batches, desk, login, overview, results, signers

router = APIRouter(include_in_schema=False)
for part in (login, desk, overview, batches, results, signers, administration):
    router.include_router(part.router)
