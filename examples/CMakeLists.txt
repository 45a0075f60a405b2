add_executable(own_game own_game.cpp)
target_link_libraries(own_game PRIVATE pinochle::search)
pinochle_warn(own_game)

add_test(NAME example COMMAND own_game)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "policy: 0.00 1.00 0.00" FAIL_REGULAR_EXPRESSION "take [13]")
