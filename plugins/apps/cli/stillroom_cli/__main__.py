from stillroom_cli.main import main

main(prog_name="stillroom")
