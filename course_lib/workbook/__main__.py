from course_lib.workbook.cli import main

main()
