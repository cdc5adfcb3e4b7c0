from wardcast.cli import main

main(prog_name="wardcast")
