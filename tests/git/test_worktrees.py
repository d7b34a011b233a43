import shutil

from viber_gh.git import working
from viber_gh.git.checkout import Checkout


def test_our_left_over_worktrees_are_removed_and_the_users_stay(ada, tmp_path):
    mine, left_over = tmp_path / "mine", tmp_path / "viber-gh-red-old" / ada.root.name
    for folder in (mine, left_over):
        ada.git("worktree", "add", "-q", "--detach", str(folder))
    shutil.rmtree(left_over)
    checkout = Checkout(ada.root)
    assert left_over in checkout.worktrees()
    assert checkout.other_worktrees() == [mine]

    with working.worktree(ada.root, checkout.head) as folder:
        assert set(checkout.other_worktrees()) == {mine, folder}

    assert checkout.worktrees() == [ada.root, mine]
