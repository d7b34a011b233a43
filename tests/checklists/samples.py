"""Small invented folders of spec-kit, OpenSpec and Kiro."""

FEATURE = "specs/002-gift-cards"
SPEC_KIT = {
    f"{FEATURE}/spec.md": """\
# Feature Specification: Gift cards

### User Story 1 - Pay with a card (Priority: P1)

1. **Given** a card, **When** I pay, **Then** its balance falls.

### Functional Requirements

- **FR-001**: A card MUST have a balance.
- **FR-002**: A balance MUST never
  be negative.
- **FR-003**: A card MUST expire.
""",
    f"{FEATURE}/plan.md": "# Implementation Plan: Gift cards\n\n## Steps\n\n1. Think → notes.md\n",
    f"{FEATURE}/checklists/requirements.md": "- [ ] CHK001 Is it clear?\n",
    f"{FEATURE}/tasks.md": """\
# Tasks: Gift cards

## Phase 1: Setup

- [X] T001 Make the package

## Phase 2: User Story 1 - Pay with a card

- [ ] T002 [P] [US1] Add the card in shop/.../card.py (FR-001/002), then run `touch ran`
- [ ] T010 [P] [US1] Add the ledger
- [ ] T003 [US1] Pay (depends on T002, T010; see T001)

## Notes

- [P] tasks = different files

```
- [ ] T099 An example
```
""",
}

CHANGE = "openspec/changes/add-wishes"
OPENSPEC = {
    f"{CHANGE}/proposal.md": "# Change: Add wishes\n\n## Why\n\nPeople forget what they wanted.\n",
    f"{CHANGE}/specs/wishes/spec.md": """\
## ADDED Requirements

### Requirement: Saved wishes
The shop SHALL keep a wish.

#### Scenario: Wishing
- **WHEN** I wish
- **THEN** it is kept
""",
    f"{CHANGE}/tasks.md": "## 1. Store\n\n- [x] 1.1 Add the table\n- [ ] 1.2 Save a wish\n",
}

SPEC = ".kiro/specs/coupons"
KIRO = {
    f"{SPEC}/requirements.md": """\
# Requirements Document

### Requirement 1

#### Acceptance Criteria

1. WHEN a code is typed, THE cart SHALL apply it
2. IF it is wrong, THEN THE cart SHALL say so
3. THE cart SHALL take one code
""",
    f"{SPEC}/design.md": "# Design\n",
    f"{SPEC}/tasks.md": """\
# Implementation Plan: Coupons

- [ ] 1. Apply codes
  - [ ] 1.1 Look the code up
    - _Requirements: 1.1-1.2_

  - [ ]* 1.2 Write a property test
    - **Validates: Requirements 1.3**

- [ ] 2. Checkpoint - Ensure all tests pass
  - _Requirements: All_
""",
}


def finished(files):
    return {path: text.replace("[ ]", "[x]") for path, text in files.items()}
