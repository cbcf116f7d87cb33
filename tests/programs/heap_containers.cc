/* Fills and thins out the standard containers, and leaks some of them. */
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

int main()
{
    auto *leaked = new std::map<std::string, std::vector<int>>;
    std::vector<std::shared_ptr<std::string>> strings;
    for (int i = 0; i < 20000; i++) {
        (*leaked)["a key too long to be stored in place " + std::to_string(i % 700)].push_back(i);
        strings.push_back(std::make_shared<std::string>(i % 300, 'x'));
        if (i % 9000 == 0)
            strings.clear();
    }
    std::cout << leaked->size() << '\n';
}
