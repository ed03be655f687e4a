"""The language server's side of the protocol."""

import os
import signal
from contextlib import suppress

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from speclint.config.options import Options
from speclint.config.root import resolve
from speclint.server.actions import FIX_ALL, QUICK_FIX
from speclint.server.session import OpenFile, Session
from speclint.version import __version__


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        # Whole texts: pygls would apply a partial change wrongly after a form feed or U+2028.
        super().__init__("speclint", __version__, types.TextDocumentSyncKind.Full)
        self.options = options
        self.session: Session | None = None
        self.was_shut_down = False


def serve(options: Options) -> int:
    """Talks on standard input and output until the editor is done. Gives the exit code."""
    server = Server(options)
    kinds = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, FIX_ALL])
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.SHUTDOWN)(_shut_down)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_disk_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_disk_changed)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    # The protocol gets standard output to itself: a plugin's `print` would corrupt it.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Python's own handling would wait for the thread that reads input. There is nothing to save,
    # and the worker ends when its pipe closes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        server.start_io(stdout=channel)
    finally:
        if server.session:
            server.session.close()
    return 0 if server.was_shut_down else 1


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    given = params.initialization_options
    settings = given if isinstance(given, dict) else {}
    options = ls.options._replace(
        allow_plugins=ls.options.allow_plugins or settings.get("allowPlugins") is True,
        config=tuple(os.path.abspath(c) if os.path.isfile(c) else c for c in ls.options.config),
    )
    # A project with no `.git` and no config has the working directory for its root.
    folders = [to_fs_path(folder.uri) for folder in params.workspace_folders or ()]
    with suppress(OSError):
        os.chdir(next(filter(None, [ls.workspace.root_path, *folders]), "."))
    ls.session = Session(ls, options, show_undecided=settings.get("showUndecided") is True)


def _shut_down(ls: Server, *_: object) -> None:
    ls.was_shut_down = True


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    path = to_fs_path(document.uri)
    if ls.session and path:  # a buffer that was never saved has no name to tell what it is
        file = OpenFile(document.uri, resolve(path), document.text, document.version)
        ls.session.files[document.uri] = file
        ls.session.schedule([document.uri])


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    if ls.session and (file := ls.session.files.get(uri)):
        file.text = ls.workspace.get_text_document(uri).source
        file.version = params.text_document.version
        ls.session.schedule([uri])


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if ls.session:
        ls.session.forget(params.text_document.uri)


def _disk_changed(ls: Server, _params: object) -> None:
    if ls.session:
        ls.session.schedule_outdated()


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    return ls.session.hover(params.text_document.uri, params.position) if ls.session else None


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    return await ls.session.actions(params) if ls.session else []
