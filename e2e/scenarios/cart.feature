Feature: The cart

  Background:
    Given the cart holds 2 of "Tea"

  @AC3
  Scenario: Removing one product leaves the other
    Given I add "Teapot" to the cart
    And I should see "Added Teapot to the cart."
    When I follow "Cart"
    And I click Remove in the row of "Teapot"
    Then I should not see "Teapot"
    And the quantity of "Tea" is 2

  Scenario: Emptying asks first
    When I visit "/cart"
    And I press "Empty the cart" and accept the confirmation
    Then the table has no rows
    And the total is 0.00

  Scenario Outline: Searching
    When I search for "<words>"
    Then I should see <count> products

    Examples:
      | words  | count |
      | GREEN  | 1     |
      | coffee | no    |

  Scenario: A wrong password
    When I go to the login page
    And I fill in the following:
      | Email    | buyer@example.test |
      | Password | not the password   |
    And I press "Log in"
    Then I should see "Wrong email or password."
    And the URL should end with "/login"
