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
    assert "Alfie  +" in slack.ask(f"/match @alfie vs {C} 10-7").text
    assert "don't know anyone" in slack.ask(f"/match @bravo vs {C} 10-7").text


def test_missing_names_fall_back(idle_bot, slack):
    slack.users["UAAA"]["profile"] = {"display_name": "", "real_name": "Al Pha"}
    slack.users["UBBB"]["profile"] = None
    idle_bot.start()
    assert "Al Pha beat bravo" in slack.ask(f"/match {A} vs {B} 10-7").text


def test_a_huge_workspace_is_not_waited_for(idle_bot, slack):
    for number in range(20_000):
        slack.add_user(f"U{number:06}", f"person{number}")
    idle_bot.seed(("U019998", "U019999", 10, 7, "2026-07-14 12:00"))
    slack.users["U019998"]["deleted"] = True
    slack.list_pages_left = 2
    idle_bot.start()
    assert "person19000 beat alpha" in slack.ask(f"/match <@U019000> vs {A} 10-7").text
    assert "still reading the member list" in slack.ask(f"/match @person1 vs {A} 10-7").text
    slack.wait_until(lambda: "person19998" not in names())

    slack.list_pages_left = None
    slack.wait_until(lambda: "still reading" not in slack.ask("/foos stats @person19999").text)


def test_a_match_counts_even_if_slack_cannot_name_a_player(bot, slack):
    slack.add_user("UNEW", "newbie")
    slack.fail("users.info", 503)
    assert "UNEW beat alpha" in slack.ask(f"/match <@UNEW> vs {A} 10-7").text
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
    slack.list_pages_left, slack.delay["users.info"] = 0, 1
    idle_bot.start()
    assert "al beat bo" in slack.ask("/match <@UAAA|al> vs <@UBBB|bo> 10-7").text
    slack.wait_until(lambda: names() == ["alpha", "bravo"])


def test_linking_a_guest(bot, slack):
    slack.ask(f"/match guest:Charly vs {A} 10-9 yesterday")
    slack.ask(f"/match {C} vs {B} 10-9")
    assert "both played in match #1" in slack.ask(f"/foos link guest:charly {A}", "UADMIN").text

    assert "Only admins" in slack.press(slack.ask("/foos link"), "Link").text
    guests = slack.ask("/foos link", "UADMIN")
    assert "Charly · 1 match · is this charlie?" in guests.text
    assert "boss linked the guest Charly to charlie" in slack.press(guests, "Link", "UADMIN").text
    assert slack.next().payload["replace_original"]
    assert "already linked" in slack.press(guests, "Link", "UADMIN").text
    assert round(bot.ratings()["UCCC"], 2) == 1031.26  # 1016, then 32 × (1 − 0.523)
    assert "guest:Charly" not in bot.ratings()

    assert "charlie beat alpha" in slack.ask(f"/match guest:CHARLY vs {A} 10-2").text
    assert "on both sides" in slack.ask(f"/match guest:Charly vs {C} 10-2").text


def test_the_guest_list_reaches_every_likely_account_and_offers_none_that_is_in_doubt(
    idle_bot, slack
):
    slack.add_user("UANNA", "ab")["profile"]["real_name"] = "Anna Berg"
    slack.add_user("USAM1", "Sam", "s1")
    slack.add_user("USAM2", "Sam", "s2")
    slack.add_user("UJO1", "Jo Wu")
    slack.add_user("UJO2", "Jo Li")
    long_gone = [([f"Left {n}"], ["Sam", "Jo"], 10, 5, "2026-07-01 12:00") for n in range(50)]
    idle_bot.seed(*long_gone * 2, (["anna berg"], ["Sam"], 10, 5, "2026-07-02 12:00"))
    idle_bot.start()
    slack.ask("/match @alpha vs @bravo 10-9")  # answered once the member list has been read

    guests = slack.ask("/foos link", "UADMIN")
    assert guests.text.count("is this") == 1
    assert "No likely account: Sam, Jo, Left" in guests.text
    assert "linked the guest anna berg to ab" in slack.press(guests, "Link", "UADMIN").text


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
