"""Uses a new server through the client that openapi-python-client generates.

Usage: python3 program.py API SETUP_SECRET CLASS_LIST
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import TypeVar
from uuid import UUID

import httpx
from melonpit_client import AuthenticatedClient, Client, models
from melonpit_client.api.admin import change_settings, download_backup, permit_download, use_setup_link
from melonpit_client.api.classes import create_class, get_progress_sheet, preview_class_list
from melonpit_client.api.embedding import draw_match_as_png, draw_position_as_svg
from melonpit_client.api.history import (
    export_matches,
    follow_matches,
    get_match,
    get_record,
    import_file,
    import_match,
    list_matches,
)
from melonpit_client.api.players import add_guest, export_me, make_token
from melonpit_client.api.rooms import get_fixture, join_room, open_room
from melonpit_client.api.site import draw_qr_code
from melonpit_client.api.tournaments import (
    create_tournament,
    enter_tournament,
    get_results_sheet,
    get_series,
    get_series_sheet,
)
from melonpit_client.types import File
from websockets.sync.client import ClientConnection, connect

API, SECRET, CLASS_LIST = sys.argv[1:]
PASSWORD = "correct horse battery"
STRANGER = Client(API)
T = TypeVar("T")


def expect(kind: type[T], answer: object) -> T:
    assert isinstance(answer, kind), answer
    return answer


def socket_at(route: str) -> ClientConnection:
    return connect(API.replace("http", "ws", 1) + route)


def from_the_future(text: str) -> str:
    """What a later server might send in place of this."""
    for known, unknown in [
        ('"kalah"', '"oware"'),
        ('"reason":"score"', '"reason":"earthquake"'),
        ('"step":"drop"', '"step":"spin"'),
        ('"type":"presence"', '"type":"confetti"'),
    ]:
        text = text.replace(known, unknown)
    return text


class LaterServer(httpx.HTTPTransport):
    def handle_request(self, request: httpx.Request) -> httpx.Response:
        response = super().handle_request(request)
        return httpx.Response(response.status_code, text=from_the_future(response.read().decode()))


@dataclass
class Met:
    """What a game's frames held."""

    game: models.GameKind | str = ""
    result: models.Outcome | None = None
    lifted: int = 0
    unknown: set[str] = field(default_factory=set)


def play(room: UUID, token: str, alter: Callable[[str], str] = str) -> Met:
    met = Met()
    with socket_at(f"/rooms/{room}/ws") as socket:
        socket.send(json.dumps(models.JoinCommand(token=token).to_dict()))
        while met.result is None:
            match models.ReceivedFrame.from_dict({"frame": json.loads(alter(str(socket.recv())))}).frame:
                case models.JoinedFrame(seat=seat, setup=setup):
                    assert seat == 0
                    met.game = setup.game
                case models.StateFrame() as state:
                    met.lifted += sum(step.count for step in state.steps if isinstance(step, models.LiftStep))
                    met.unknown.update(step["step"] for step in state.steps if isinstance(step, models.UnknownStep))
                    met.result = state.result
                    if 0 in state.to_move:
                        socket.send(json.dumps(models.MoveCommand(turn=state.turn, move=state.legal[0][0]).to_dict()))
                case models.ErrorFrame(detail=detail):
                    raise RuntimeError(detail)
                case models.UnknownFrame() as frame:
                    met.unknown.add(frame["type"])
    return met


def new_room(client: AuthenticatedClient, key: str) -> UUID:
    rules = models.Rules.from_dict({"pits": 3, "seeds": 3})
    room = models.NewRoom(game=models.GameKind.KALAH, rules=rules, seat=models.Seat(0), bot=1, public=True)
    return expect(models.OpenedRoom, open_room.sync(client=client, body=room, idempotency_key=key)).id


def plays_a_game(client: AuthenticatedClient) -> UUID:
    room = new_room(client, "first")
    assert new_room(client, "first") == room
    met = play(room, client.token)
    assert met.game is models.GameKind.KALAH and met.lifted > 0 and not met.unknown, met

    match = expect(models.Match, get_match.sync(room, client=STRANGER))
    assert (match.result, match.clock) == (met.result, None)
    page = expect(models.MatchPage, list_matches.sync(client=STRANGER, game=models.GameKind.KALAH))
    assert [listed.id for listed in page.matches] == [room] and page.next_ is None
    refusal = expect(models.HttpProblem, get_match.sync(UUID(int=0), client=STRANGER))
    assert (refusal.status, refusal.code) == (404, models.Code.NOT_FOUND)
    return room


def hears_of_results(client: AuthenticatedClient, room: UUID) -> None:
    wanted = models.NewScopedToken(name="Results", scope=models.Scope.READ)
    token = expect(models.IssuedToken, make_token.sync(client=client, body=wanted)).token
    reader = AuthenticatedClient(API, token)
    feed = expect(models.FeedPage, follow_matches.sync(client=reader))
    while not feed.matches:
        feed = expect(models.FeedPage, follow_matches.sync(client=reader, cursor=feed.next_))
    assert [match.id for match in feed.matches] == [room]
    with socket_at("/events/ws") as socket:
        socket.send(json.dumps(models.ListenStreamCommand(token=client.token).to_dict()))
        notices = (models.ReceivedNotice.from_dict({"frame": json.loads(text)}).frame for text in socket)
        assert next(notice.cursor for notice in notices if isinstance(notice, models.SyncedNotice))


def exports_and_imports(client: AuthenticatedClient, room: UUID) -> None:
    lines = expect(File, export_matches.sync(client=client)).payload.read()
    [exported] = [models.Match.from_dict(json.loads(line)) for line in lines.splitlines()]
    assert exported.id == room
    assert len(expect(models.ExportMeResponse200, export_me.sync(client=client))["matches"]) == 1

    guest = expect(models.Session, add_guest.sync(client=STRANGER, body=models.NewGuest()))
    report = import_file.sync(client=AuthenticatedClient(API, guest.token), body=File(BytesIO(lines)))
    assert expect(models.ImportReport, report).added == 1
    record = expect(str, get_record.sync(room, client=STRANGER))
    imported = expect(models.Match, import_match.sync(client=client, body=File(BytesIO(record.encode()))))
    assert imported.moves == exported.moves


def reads_a_class_list(client: AuthenticatedClient) -> None:
    with Path(CLASS_LIST).open("rb") as workbook:
        names = expect(models.ClassList, preview_class_list.sync(client=STRANGER, body=File(workbook))).names
    assert len(names) > 1
    enrolment = expect(models.Enrolment, create_class.sync(client=client, body=models.NewClass("7B", names=names)))
    sheet = expect(str, get_progress_sheet.sync(enrolment.id, client=client))
    assert all(name in sheet for name in names)


def sets_a_fixture(client: AuthenticatedClient) -> None:
    guest = expect(models.Session, add_guest.sync(client=STRANGER, body=models.NewGuest()))
    wanted = models.NewRoom(game=models.GameKind.SUNGKA, reserved=[None, guest.player.id])
    room = expect(models.OpenedRoom, open_room.sync(client=client, body=wanted))
    assert room.seat is None
    assert expect(models.TakenSeat, join_room.sync(room.id, client=AuthenticatedClient(API, guest.token))).seat == 1
    fixture = expect(models.Fixture, get_fixture.sync(room.id, client=STRANGER))
    assert (fixture.players, fixture.joined) == ([None, guest.player], [False, True])


def holds_a_series(client: AuthenticatedClient) -> None:
    boards = [models.BoardSize(pits=4, seeds=3)]
    wanted = models.NewTournament(
        name="Cup", format_=models.Format.SWISS, game=models.GameKind.KALAH, later_boards=boards
    )
    cup = expect(models.TournamentSummary, create_tournament.sync(client=client, body=wanted))
    entered = expect(models.OneEntered, enter_tournament.sync(cup.id, client=client, body=models.NewEntrant(bot=1)))
    assert entered.player.name in expect(str, get_results_sheet.sync(cup.id, client=STRANGER))
    series = expect(models.SeriesPart, cup.series).id
    assert len(expect(models.Series, get_series.sync(series, client=STRANGER)).boards) == 2
    assert entered.player.name in expect(str, get_series_sheet.sync(series, client=STRANGER))
    with socket_at(f"/tournaments/{cup.id}/ws") as socket:
        socket.send(json.dumps(models.FollowFollowerCommand().to_dict()))
        frame = models.ReceivedFollowerFrame.from_dict({"frame": json.loads(socket.recv())}).frame
        assert expect(models.ViewFollowerFrame, frame).view.counts.entrants == 1


def downloads_a_backup_and_pictures(client: AuthenticatedClient, room: UUID) -> None:
    permit_download.sync("new", client=client, body=models.PermitRequest(PASSWORD))
    assert expect(File, download_backup.sync("new", client=client)).payload.read().startswith(b"SQLite")
    assert expect(File, draw_match_as_png.sync(room, client=STRANGER)).payload.read().startswith(b"\x89PNG")
    for picture in [
        draw_position_as_svg.sync(client=STRANGER, game=models.GameKind.WATERMELON),
        draw_qr_code.sync(client=STRANGER, body=models.QrText("x")),
    ]:
        assert b"<svg" in expect(File, picture).payload.read()
    with socket_at(f"/matches/{room}/embed/ws") as socket:
        frame = models.ReceivedEmbedFrame.from_dict({"frame": json.loads(socket.recv())}).frame
        assert isinstance(expect(models.BoardEmbedFrame, frame).position, models.MancalaPosition)


def changes_one_setting_at_a_time(client: AuthenticatedClient) -> None:
    change_settings.sync(client=client, body=models.SiteSettings(name="Club"))
    answer = change_settings.sync(client=client, body=models.SiteSettings(contact="Room 7"))
    settings = expect(models.SettingsInForce, answer).settings
    assert (settings.name, settings.contact) == ("Club", "Room 7")


def survives_a_later_server(client: AuthenticatedClient) -> None:
    room = new_room(client, "second")
    met = play(room, client.token, from_the_future)
    assert met.game == "oware" and met.unknown == {"spin", "confetti"}, met

    match = expect(models.Match, get_match.sync(room, client=Client(API, httpx_args={"transport": LaterServer()})))
    assert match.game == "oware" and match.result == met.result
    assert expect(models.Outcome, match.result).reason == "earthquake"


def main() -> None:
    first = models.FirstAdministrator(secret=SECRET, name="Ana", password=PASSWORD)
    client = AuthenticatedClient(API, expect(models.Session, use_setup_link.sync(client=STRANGER, body=first)).token)
    room = plays_a_game(client)
    hears_of_results(client, room)
    exports_and_imports(client, room)
    reads_a_class_list(client)
    sets_a_fixture(client)
    holds_a_series(client)
    downloads_a_backup_and_pictures(client, room)
    changes_one_setting_at_a_time(client)
    survives_a_later_server(client)
    print("The Python client works.")


if __name__ == "__main__":
    main()
