from kinegest import Engine, Values, read_take, train
from kinegest.control.bindings.reader import parse_bindings
from kinegest.control.following.follow import OUTPUTS
from kinegest.recognition.starter import starter_gestures
from kinegest.storage.places import DEMO_SESSION
from kinegest_app.state.preview import DemoDial
from manual import blocks, read_page

PAGE = read_page("docs/values.md")


def test_the_tables_of_the_manual_are_read_and_every_output_is_listed():
    assert len(parse_bindings(blocks(PAGE, "toml")[0], "manual").follows) == 3
    assert all(f"| `{word} = " in PAGE for word in OUTPUTS)


def test_the_file_of_the_walk_through_a_game_is_read():
    bindings = parse_bindings(blocks(read_page("docs/game.md"), "toml")[0], "manual")
    assert (len(bindings.items), len(bindings.follows)) == (2, 1)


def test_the_example_of_the_manual_runs(checkout, capsys):
    exec(blocks(PAGE, "python")[0], {})
    assert "'pointer.x': 0." in capsys.readouterr().out


def test_the_demo_turns_its_dial_points_and_shows_a_gestures_progress():
    model = train([each for each in starter_gestures() if each.name == "swipe_right"])
    engine, seen = Engine(model), []
    readers = Values([DemoDial.NAME], DemoDial()), Values(["pointer.pressed", "swipe_right"], model)
    for frame in read_take(DEMO_SESSION).frames():
        step = engine.step(frame)
        seen += [each.read(frame.time, step.body, None, engine.progress) for each in readers]
    dial, pressed, progress = (
        {round(values[name], 1) for values in seen if name in values}
        for name in (DemoDial.NAME, "pointer.pressed", "swipe_right")
    )
    assert len(dial) >= 9 and pressed == {0, 1}
    assert min(progress) == 0 and max(progress) >= 0.7
