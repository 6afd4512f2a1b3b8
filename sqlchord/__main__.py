from sqlchord.cli import main

main()
