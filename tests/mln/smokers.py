"""The model that most tests start from."""

SMOKERS = """
Friends(person, person)
Smokes(person)
Cancer(person)
1.5 Smokes(x) => Cancer(x)
1.1 Friends(x, y) => (Smokes(x) <=> Smokes(y))
-0.8 Cancer(x)
"""
FRIENDS = "Friends(Anna, Bob)\nFriends(Bob, Chris)\nSmokes(Anna)\n"
