import pytest

from disambig.engine.published.recognise import recognise


@pytest.mark.parametrize(
    ("query", "text", "name"),
    [
        ("张伟", "张伟", "张伟"),
        ("张伟", "张伟在上海踢球。", "张伟"),
        ("张伟", "张伟任总经理。", "张伟"),
        ("张伟", "张伟获得冠军。", "张伟"),
        ("张伟", "张伟东是北京大学教授。", "张伟东"),
        ("张伟", "张伟东出席了会议。", "张伟东"),
        ("张伟", "我们主张伟大的理想。", None),
        ("张伟", "张伟唱了一首歌。", "张伟"),
        ("张伟", "张伟中学毕业后参军。", "张伟"),
        ("黄海", "黄海是一名律师。", "黄海"),
        ("王芳", "王芳菲参加比赛。", "王芳菲"),
        ("李刚", "李刚刚到。", "李刚"),
        ("黄海", "黄海海域发生地震。", None),
        ("黄海", "黄海是太平洋的边缘海。", None),
        ("黄海", "军舰在黄海进行演习。", None),
        ("黄海", "黄海教授研究化学。", "黄海"),
        ("黄海", "演员黄海来到片场。", "黄海"),
        ("黄海", "黄海波主演电视剧。", "黄海波"),
        ("高明", "他的手段很高明。", None),
        ("高明", "高明担任公司经理。", "高明"),
        ("高军", "最高军事法院开庭。", None),
        ("John Smith", "A talk by JOHN  SMITH today", "John Smith"),
        ("John Smith", "John Smithson spoke", "John Smithson"),
        ("John Smith", "John Smith-Jones spoke", "John Smith-Jones"),
        ("John Smith", "Turn into John Smith Street", None),
        ("John Smith", "By John A. Smith", "John Smith"),
        ("John Smith", "Anna Miller John Smith", "John Smith"),
        ("J Smith", "A Gupta; J. Smith", "J Smith"),
        ("Jordan", "Michael Jordan scored", "Michael Jordan"),
        ("Jordan", "Yesterday Jordan Peele spoke", "Jordan Peele"),
        ("Jordan", "It rained in Jordan", None),
        ("Bill", "They paid the bill", None),
    ],
)
def test_it_finds_the_full_name_or_no_person(query, text, name):
    hit = recognise(text, query)
    assert (hit and hit.name) == name
