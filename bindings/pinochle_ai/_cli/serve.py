import secrets
from pathlib import Path

import click

from pinochle_ai._cli import _options
from pinochle_ai._common.extras import require


@click.command("serve")
@click.argument("file", type=_options.FILE, required=False)
@click.option("--port", type=click.IntRange(0, 65_535), default=8048, help="0 takes any that is free.")
def command(file: Path | None, port: int) -> None:
    """Serve the card table to a browser on this machine.

    It opens on FILE: a position, a record, a saved match, an export or a tournament's database.
    The address that it prints holds a secret, which keeps the machine's other users out.
    """
    require("flask", extra="web")
    waitress = require("waitress", extra="web")
    from pinochle_ai._web.app import LARGEST_REQUEST, create_app

    token = secrets.token_urlsafe(24)
    app = create_app(file, token)
    try:
        server = waitress.create_server(
            app, host="127.0.0.1", port=port, max_request_body_size=LARGEST_REQUEST
        )
    except OSError as error:
        raise OSError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from None
    click.echo(
        f"The table is at http://127.0.0.1:{server.effective_port}/?token={token} until you press Ctrl-C."
    )
    server.run()
