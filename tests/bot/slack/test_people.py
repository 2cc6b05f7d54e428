import pytest

from tests.harness import A, B, C, board_json


def names():
    return [row["name"] for row in board_json()]


def test_renames_and_deactivations_follow_the_id(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-7")
    slack.event({"type": "user_change", "user": slack.add_user("UAAA", "Alfie")})
    slack.event({"type": "user_change", "user": slack.add_user("UBBB", "bravo", deleted=True)})
    slack.wait_until(lambda: names() == ["Alfie"])
    assert "Alfie beat bravo" in slack.ask("/foos history").text
    assert "Alfie won 10-7 against charlie" in slack.ask(f"/match @alfie vs {C} 10-7").text
    assert "don't know anyone" in slack.ask(f"/match @bravo vs {C} 10-7").text


def test_missing_names_fall_back(idle_bot, slack):
    slack.users["UAAA"]["profile"] = {"display_name": "", "real_name": "Al Pha"}
    slack.users["UBBB"]["profile"] = None
    idle_bot.start()
    assert "Al Pha won 10-7 against bravo" in slack.ask(f"/match {A} vs {B} 10-7").text


def test_a_huge_workspace_is_not_waited_for(idle_bot, slack):
    for number in range(20_000):
        slack.add_user(f"U{number:06}", f"person{number}")
    idle_bot.seed(("U019998", "U019999", 10, 7, "2026-07-14 12:00"))
    slack.users["U019998"]["deleted"] = True
    slack.list_pages_left = 2
    idle_bot.start()
    assert "person19000 won 10-7 against alpha" in slack.ask(f"/match <@U019000> vs {A} 10-7").text
    assert "still reading the member list" in slack.ask(f"/match @person1 vs {A} 10-7").text
    slack.wait_until(lambda: "person19998" not in names())

    slack.list_pages_left = None
    slack.wait_until(lambda: "still reading" not in slack.ask("/foos stats @person19999").text)


def test_a_match_counts_even_if_slack_cannot_name_a_player(bot, slack):
    slack.add_user("UNEW", "newbie")
    slack.fail("users.info", 503)
    assert "UNEW won 10-7 against alpha" in slack.ask(f"/match <@UNEW> vs {A} 10-7").text
    slack.mend()
    slack.ask("/foos stats <@UNEW>")
    slack.wait_until(lambda: "newbie" in names())


def test_a_rate_limit_does_not_demote_an_admin(idle_bot, slack):
    slack.list_pages_left = 0
    idle_bot.start()
    slack.retry_after = "0"
    slack.fail("users.info", 429)
    assert "Please try again" in slack.ask("/foos rules set k=24", "UADMIN").text
    slack.fail("users.info", 429, times=1)
    assert "changed the rules" in slack.ask("/foos rules set k=24", "UADMIN").text


def test_a_match_counts_while_slack_is_slow_to_describe_its_players(idle_bot, slack):
    idle_bot.set_timing(member=0.1)
    slack.list_pages_left = 0
    slack.delay["users.info"] = 1
    idle_bot.start()
    assert "al won 10-7 against bo" in slack.ask("/match <@UAAA|al> vs <@UBBB|bo> 10-7").text
    slack.wait_until(lambda: names() == ["alpha", "bravo"])


def test_nobody_exports_or_administers_on_trust(idle_bot, slack):
    slack.add_user("UOTHER", "visitor", team_id="TELSEWHERE")
    slack.users["UADMIN"]["deleted"] = True
    slack.fail("users.info", "user_not_visible")
    idle_bot.start()
    assert "has not told me yet" in slack.ask("/foos export", "UOTHER").text
    slack.mend()
    assert "Only members" in slack.ask("/foos export", "UOTHER").text
    assert "Only admins" in slack.ask("/foos rules set k=24", "UADMIN").text


@pytest.mark.parametrize(
    "fault", ["invalid_cursor", b'{"ok": true}', b'{"ok": true, "members": 1}']
)
def test_the_member_list_starts_again_after_a_bad_page(idle_bot, slack, fault):
    for number in range(300):
        slack.add_user(f"U{number:06}", f"person{number}")
    slack.fail("users.list", fault, times=1, about="cursor=197")
    idle_bot.start()
    slack.wait_until(lambda: "has no matches" in slack.ask("/foos stats @person299").text)
    assert slack.calls["users.list"] == 4
