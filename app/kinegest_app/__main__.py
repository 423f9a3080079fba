from kinegest_app.cli import main

main(prog_name="kinegest")
