"""Commands that keep a line's accounts, tokens, policies and reasons for rejections."""

import re
import sys
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer, prompt

from paraph.common.records.roles import Role
from paraph.workers.cli.client import connected_line
from paraph.workers.cli.output import print_table

account = Typer(name="account", help="People who may use the pages.", no_args_is_help=True)
token = Typer(name="token", help="Tokens for the API.", no_args_is_help=True)
policy = Typer(name="policy", help="Named policies, which a scan chooses by its metadata.", no_args_is_help=True)
reason = Typer(name="reason", help="The reasons for which a person may reject a document.", no_args_is_help=True)
commands = Typer()
for group in (account, token, policy, reason):
    commands.add_typer(group)

Name = Annotated[str, Argument()]
WithRole = Annotated[Role, Option("--role")]


@account.command("set")
def set_account(name: Name, role: WithRole) -> None:
    """Add an account, or change its role and password. The password is asked for, or read from standard input."""
    from paraph.common.workflows.accounts import put_account

    if sys.stdin.isatty():
        password = prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    with connected_line() as line:
        put_account(line, name, role, password)


@account.command("list")
def list_accounts() -> None:
    """Show every account with its role."""
    with connected_line() as line, line.database.read() as db:
        print_table(("name", "role"), [(one.name, one.role) for one in db.accounts.all()])


@account.command("remove")
def remove_account(name: Name) -> None:
    """Remove an account, which also logs it out."""
    from paraph.common.workflows import accounts

    with connected_line() as line:
        accounts.remove_account(line, name)


@token.command("add")
def add_token(name: Name, role: WithRole) -> None:
    """Make a token and print it. It cannot be shown again."""
    from paraph.common.workflows import accounts

    with connected_line() as line:
        print(accounts.add_token(line, name, role))


@token.command("list")
def list_tokens() -> None:
    """Show every token's name and role."""
    with connected_line() as line, line.database.read() as db:
        tokens = db.tokens.all()
    print_table(("name", "role", "made"), sorted((one.name, one.role, f"{one.made_at:%Y-%m-%d}") for one in tokens))


@token.command("remove")
def remove_token(name: Name) -> None:
    """Revoke a token."""
    from paraph.common.workflows import accounts

    with connected_line() as line:
        accounts.remove_token(line, name)


@policy.command("set")
def set_policy(
    name: Name,
    stricter_by: Annotated[float, Option(min=0, max=10, help="Added to the score that an accept needs.")] = 0,
    always_review: Annotated[bool, Option("--always-review", help="Have a person confirm every accept.")] = False,
    two_to_reject: Annotated[bool, Option("--two-to-reject", help="Have a second person confirm a rejection.")] = False,
) -> None:
    """Add or change a policy."""
    from paraph.common.records.policies import Policy
    from paraph.common.workflows.accounts import checked_name

    rules = Policy(stricter_by=stricter_by, always_review=always_review, two_to_reject=two_to_reject)
    with connected_line() as line, line.database.write() as db:
        db.policies.put(checked_name(name), rules)


@policy.command("list")
def list_policies() -> None:
    """Show every policy."""
    with connected_line() as line, line.database.read() as db:
        rows = [(name, *vars(rules).values()) for name, rules in db.policies.all().items()]
    print_table(("name", "stricter by", "always review", "two to reject"), rows)


@policy.command("remove")
def remove_policy(name: Name) -> None:
    """Remove a policy. Scans that name it go to review."""
    with connected_line() as line, line.database.write() as db:
        db.policies.remove(name)


@reason.command("set")
def set_reason(code: Name, text: Name) -> None:
    """Add a reason, or change its text. While there is any, each rejection of a document needs one."""
    from paraph.common.records.reasons import CODE_PATTERN, LONGEST_TEXT, Reason

    if not re.fullmatch(CODE_PATTERN, code):
        raise BadParameter("A code has up to 64 letters and digits, and may have . _ - after the first.")
    if not 0 < len(text.strip()) <= LONGEST_TEXT:
        raise BadParameter(f"A reason's text has 1 to {LONGEST_TEXT} characters.")
    with connected_line() as line, line.database.write() as db:
        db.reasons.put(code, Reason(text=text))


@reason.command("list")
def list_reasons() -> None:
    """Show every reason with its code."""
    with connected_line() as line, line.database.read() as db:
        print_table(("code", "text"), [(code, one.text) for code, one in db.reasons.all().items()])


@reason.command("remove")
def remove_reason(code: Name) -> None:
    """Remove a reason. Reviews that gave it keep its code and its text."""
    with connected_line() as line, line.database.write() as db:
        db.reasons.remove(code)
