import pytest

from domain.particles import after
from domain.wording import Words


@pytest.mark.parametrize(
    ("word", "particles"),
    [
        ("검사", "가 는 를 와 로"),
        ("기병", "이 은 을 과 으로"),
        ("서울", "이 은 을 과 로"),
        ("“척준경”", "이 은 을 과 으로"),
        ("3", "이 은 을 과 으로"),
        ("17", "이 은 을 과 로"),
        ("2", "가 는 를 와 로"),
        ("Moreau", "가 는 를 와 로"),
        ("Lancer", "가 는 를 와 로"),
        ("Gawain", "이 은 을 과 으로"),
        ("Percival", "이 은 을 과 로"),
        ("GM", "이 은 을 과 으로"),
        ("HP", "가 는 를 와 로"),
        ("アサシン", "이 은 을 과 으로"),
        ("セイバー", "가 는 를 와 로"),
        ("荊軻", "이(가) 은(는) 을(를) 과(와) (으)로"),
        ("Anne", "이(가) 은(는) 을(를) 과(와) (으)로"),
        ("", "이(가) 은(는) 을(를) 과(와) (으)로"),
    ],
)
def test_a_particle_follows_the_last_sound(word, particles):
    both = ("이(가)", "은(는)", "을(를)", "과(와)", "(으)로")
    assert [after(word, either) for either in both] == particles.split()


def test_a_users_own_text_keeps_its_particles():
    said = Words("ko").say("told.guess_name.guess", actor="기병", subject="검사", guess="{x}을(를)")
    assert said == "기병이 검사의 진명을 “{x}을(를)”로 추측했습니다."
