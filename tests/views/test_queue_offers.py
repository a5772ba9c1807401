from disambig.views.queue.offers import offers
from tests.views.test_queue import Screen


def test_a_wide_table_offers_its_narrowest_shared_values(sheet):
    names = ["Arthur Sullivan", "Logan Sullivan", *["Sullivan"] * 4]
    unshared = {f"Reading {at}": [f"{at}.{row}" for row in range(6)] for at in range(20)}
    sheet.upload(names, **unshared, Room=[*"abcccd"], Desk=[*"abccde"])
    mention = sheet.mention("Sullivan")
    offered = offers(sheet.generation, mention.questions.get(), mention)
    assert [(one.header, one.count) for one in offered] == [("Desk", 2), ("Room", 3), ("", 4)]


def test_a_title_that_tells_bearers_of_a_spelling_apart_is_offered(sheet, client):
    cells = [*["Queen Agnes"] * 3, *["Duchess Agnes"] * 2, "Agnes Wettin"]
    screen = Screen(client, sheet.upload(cells, range(1, 7)).project, mention=sheet.mention("Agnes").ref)
    assert [(str(one.scope), one.count) for one in screen.card.offers[-2:]] == [("Queen Agnes", 3), ("Agnes", 5)]
    duchess = sheet.mention("Agnes", 3).group.person
    screen.send(person=sheet.person("Agnes Wettin").key, scope=len(screen.card.offers) - 2, rule="on")
    sheet.upload([*cells, "Queen Agnes"], range(1, 8))
    assert [sheet.who("Agnes", nth)[0] for nth in (2, 3, 5)] == [
        "Agnes Wettin",
        duchess and duchess.name,
        "Agnes Wettin",
    ]
