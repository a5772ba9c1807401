from disambig.views.queue.offers import offers


def test_a_wide_table_offers_its_narrowest_shared_values(sheet):
    names = ["Arthur Sullivan", "Logan Sullivan", *["Sullivan"] * 4]
    unshared = {f"Reading {at}": [f"{at}.{row}" for row in range(6)] for at in range(20)}
    sheet.upload(names, **unshared, Room=[*"abcccd"], Desk=[*"abccde"])
    mention = sheet.mention("Sullivan")
    offered = offers(sheet.generation, mention.questions.get(), mention)
    assert [(one.header, one.count) for one in offered] == [("Desk", 2), ("Room", 3), ("", 4)]
