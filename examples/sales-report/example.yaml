# A recorded example. The replies are model-written and are played in order; their commands really run.
# files/sales.csv is invented sample data. Each figure below is one that temp/analyse.py prints from it.
title: Sales file to PDF report
message: >-
  Here are two years of sales from our coffee roastery (invented sample data). We sold more than ever in 2025, but it
  doesn't feel that way. Find out why, and write a short PDF report for the board, with charts.
replies:
  - text: I'll start with what is in the file and how clean it is.
    calls:
      - name: bash
        input:
          command: |-
            plan set --title "Sales report for the board" "Inspect the sales file" "Find what drove the year" "Write the report" "Make and check the PDF"
            head -n 7 uploads/sales.csv
            python3 - <<'EOF'
            import pandas as pd
            sales = pd.read_csv("uploads/sales.csv", parse_dates=["month"])
            print(f"\n{len(sales)} rows, {sales.duplicated().sum()} duplicates, {sales.isna().sum().sum()} blank cells")
            print("Columns read as text:", list(sales.select_dtypes("object")))
            print("Channels:", sorted(sales.channel.unique()))
            print("\nAverage discount, %")
            by = [sales.month.dt.to_period("Q"), sales.channel.str.strip().str.title()]
            print(sales.groupby(by).discount_pct.mean().unstack().round().astype(int))
            EOF

  - text: >-
      The file needs some cleaning: duplicate rows, blank cells, revenue stored as text and channels spelled several
      ways. There is also a lead, because supermarket discounts doubled in the second quarter of 2025. I'll clean the
      data and test whether that paid off.
    calls:
      - name: bash
        input:
          command: plan mark 1 completed --note "292 rows; 4 duplicates, 3 blanks and uneven channel names to clean"
      - name: write
        input:
          path: temp/analyse.py
          content: |
            import matplotlib.dates as mdates
            import matplotlib.pyplot as plt
            import pandas as pd

            DEAL = pd.Timestamp("2025-04-01")  # supermarket discounts jump in this month


            def show(title, table):
                text = table.to_string(float_format=lambda value: f"{value:,.2f}".removesuffix(".00"), index_names=False)
                print(f"\n{title}\n{text}")


            # Clean
            raw = pd.read_csv("uploads/sales.csv", parse_dates=["month"], dtype={"revenue": str})
            sales = raw.drop_duplicates().copy()
            channel = sales.channel.str.strip().str.title()
            print(f"{len(raw)} rows read, {len(raw) - len(sales)} duplicates dropped, {len(sales)} kept")
            print(f"{(channel != sales.channel).sum()} channel names tidied")
            print(f"{sales.revenue.str.contains('$', regex=False).sum()} revenues were text, {sales.revenue.isna().sum()} were blank")

            sales["channel"] = channel
            sales["year"] = sales.month.dt.year
            sales["list_value"] = sales.bags * sales.list_price
            stated = pd.to_numeric(sales.revenue.str.replace(r"[$,]", "", regex=True))
            expected = sales.list_value * (1 - sales.discount_pct / 100)
            assert (stated - expected).abs().max() < 0.01, "revenue does not match bags, price and discount"
            sales["revenue"] = stated.fillna(expected)
            sales["profit"] = sales.revenue - sales.cost


            def summary(rows, by):
                total = rows.groupby(by)[["bags", "list_value", "revenue", "cost", "profit"]].sum()
                return pd.DataFrame({
                    "bags": total.bags,
                    "revenue $k": total.revenue / 1000,
                    "profit $k": total.profit / 1000,
                    "margin %": 100 * total.profit / total.revenue,
                    "discount %": 100 * (1 - total.revenue / total.list_value),
                    "cost/bag": total.cost / total.bags,
                    "profit/bag": total.profit / total.bags,
                })


            def compare(rows):
                table = summary(rows, "year").T
                return table.assign(change=table[2025] - table[2024], percent=100 * (table[2025] / table[2024] - 1))


            # The year, and each channel's part in it
            whole = compare(sales)
            show("Whole business", whole)
            channels = summary(sales, ["year", "channel"])
            change = channels.loc[2025] - channels.loc[2024]
            show("Channels in 2025", channels.loc[2025])
            show("Change on 2024", change[["revenue $k", "profit $k"]].assign(
                **{"bags %": 100 * change.bags / channels.loc[2024].bags}))

            # Did the discount pay? Compare with the same months of 2024, grown at the rate seen before it began.
            shops = sales[sales.channel == "Supermarkets"]
            in_deal_months = shops.month.dt.month >= DEAL.month
            deal = compare(shops[in_deal_months])
            show("Supermarkets, April to December", deal)
            trend = compare(shops[~in_deal_months]).percent["bags"]
            without = deal[2024]["profit $k"] * (1 + trend / 100)
            lost = without - deal[2025]["profit $k"]
            bags_needed = 1000 * without / deal[2025]["profit/bag"]
            now = shops[shops.month >= DEAL].sum(numeric_only=True)
            print(f"\nGrowth in bags before the discount: {trend:.1f}%")
            print(f"Profit without the discount: ${without:.0f}k, so it cost ${lost:.0f}k")
            print(f"Total profit would have grown {100 * (whole.change['profit $k'] + lost) / whole[2024]['profit $k']:.0f}%")
            print(f"Growth in bags needed to break even: {100 * (bags_needed / deal[2024]['bags'] - 1):.0f}%")
            print(f"Break-even discount at today's volume: {100 * (1 - (now.cost + 1000 * without) / now.list_value):.1f}%")

            # Charts
            colours = {"Cafes": "C2", "Online": "C0", "Supermarkets": "C1"}
            ranked = change.sort_values("profit $k")
            figure, panels = plt.subplots(1, 2, figsize=(6.45, 2.3), sharey=True, width_ratios=[175, 225])  # one scale
            panels[0].set(title="Change in revenue", xlim=(-1, 174))
            panels[1].set(xlim=(-135, 90))
            panels[1].set_title("Change in gross profit", x=0.6, ha="center")
            for panel, column in zip(panels, ["revenue $k", "profit $k"]):
                bars = panel.barh(ranked.index, ranked[column], height=0.55, color=[colours[name] for name in ranked.index])
                panel.bar_label(bars, [f"{'+' if value > 0 else '−'}${abs(value):.0f}k" for value in ranked[column]], padding=4)
                panel.axvline(0, color="C7", linewidth=0.8)
                panel.set(xticks=[], frame_on=False)
                panel.grid(False)
            figure.savefig("temp/change.svg")

            monthly = summary(sales, ["month", "channel"])["profit/bag"].unstack()
            figure, chart = plt.subplots(figsize=(6.45, 2.7))
            for name, line in monthly.items():
                chart.plot(line, color=colours[name])
                chart.annotate(name, (line.index[-1], line.iloc[-1]), (6, 0), textcoords="offset points",
                               va="center", color=colours[name], weight="bold")
            chart.axvspan(DEAL, monthly.index[-1], color="C1", alpha=0.08, linewidth=0)
            chart.annotate("Deeper discount", (DEAL, 0), (6, 7), textcoords="offset points", color="C1")
            chart.set(ylim=(0, 8), xlim=(monthly.index[0], monthly.index[-1]), yticks=range(0, 9, 2))
            chart.yaxis.set_major_formatter("${x:.0f}")
            chart.xaxis.set(major_locator=mdates.MonthLocator([1, 4, 7, 10]), major_formatter=mdates.DateFormatter("%b\n%Y"))
            figure.savefig("temp/profit-per-bag.svg")
            print("\nSaved temp/change.svg and temp/profit-per-bag.svg")
      - name: bash
        input:
          command: python3 temp/analyse.py

  - text: >-
      That is the answer. Revenue rose 11% while gross profit fell 3%, and supermarkets account for all of the fall.
      The report will open with it.
    calls:
      - name: bash
        input:
          command: plan mark 2 completed --note 'The deeper supermarket discount cost about $120k of gross profit'
      - name: write
        input:
          path: temp/report.md
          content: |
            ---
            title: Sales grew in 2025, but profit did not
            subtitle: What a deeper supermarket discount cost, and what to do about it
            author: Prepared for the board from invented sample data
            ---

            > **Revenue rose 11% to $2.84 million, yet gross profit fell 3%.** The cause is the supermarket discount, which went from 14% to 30% in April and has cost about **$120,000**. Without it, gross profit would have grown by about 9%. We recommend a return to the old terms.

            ## The year in figures

            We sold a fifth more coffee than in 2024, at a steady cost per bag, and made less from it.

            | Whole business | 2024 | 2025 | Change |
            |---|---|---|---|
            | Bags sold | 183,086 | 220,478 | +20.4% |
            | Revenue | $2,553k | $2,838k | +11.2% |
            | Average discount | 13.8% | 20.4% | +6.6 pts |
            | Gross margin | 38.7% | 33.8% | −4.9 pts |
            | **Gross profit** | **$989k** | **$959k** | **−3.0%** |

            ## One channel explains the fall

            Supermarkets added more revenue than any other channel, and lost more profit than the other two gained. Online added nearly as much revenue and turned it into $54,000 of extra profit. Cafes grew a little on unchanged terms.

            ![Supermarkets sold more and earned less. Change from 2024 to 2025, by channel.](change.svg)

            ## The discount did not pay for itself

            From April to December, supermarkets sold 37% more bags than a year before. But profit per bag fell from $5.36 to $2.84, so volume had to grow **98%** just to break even.[^baseline]

            ![Gross profit per bag, by month. In supermarkets it nearly halved in April 2025 and has not recovered.](profit-per-bag.svg)

            Over the whole year, supermarkets were our largest channel and the least profitable per bag.

            | Channel, 2025 | Revenue | Discount | Gross profit | Margin | Profit per bag |
            |---|---|---|---|---|---|
            | Online | $558k | 4.0% | $252k | 45.1% | $7.01 |
            | Cafes | $866k | 18.1% | $308k | 35.5% | $4.70 |
            | Supermarkets | $1,415k | 26.6% | $400k | 28.2% | $3.35 |
            | **All channels** | **$2,838k** | **20.4%** | **$959k** | **33.8%** | **$4.35** |

            ## What we recommend

            1. **Reduce the supermarket discount.** At 30% it gives away more than it brings in.
            2. **Put the growth effort into online.** Its volume grew 27% on a discount of only 4%, and each bag earns twice as much as one sold in a supermarket.
            3. **Judge promotions by gross profit.** Measured by revenue, this one looked like a success.

            ## About the data

            The figures are invented sample data. Of the 292 rows in `sales.csv`, 4 were duplicates and were dropped. We tidied 11 channel names, converted 12 revenues stored as text and rebuilt 3 blank ones from bags, price and discount. Totals may differ from their parts through rounding.

            [^baseline]: Against April to December 2024, grown by the 4.9% that supermarket volume gained in the first quarter of 2025. On that basis the channel would have earned $390k in those months; it earned $270k. The file does not show whether the discount also won shelf space or new customers.

  - text: The first recommendation gives the board nothing to decide on. I'll put the break-even discount in it.
    calls:
      - name: edit
        input:
          path: temp/report.md
          old: "**Reduce the supermarket discount.** At 30% it gives away more than it brings in."
          new: >-
            **Return the supermarket discount to 14%, and accept no more than 22%.** Above that, it loses money
            against the old terms even if all the extra volume stays.

  - text: Now I'll typeset it and read the result back.
    calls:
      - name: bash
        input:
          command: |-
            plan mark 3 completed --note "The finding, two charts, two tables and three recommendations" &&
            make-pdf temp/report.md -o outputs/sales-report.pdf &&
            pdftotext -layout outputs/sales-report.pdf - | grep .

  - text: It comes to two pages with no warnings, and its figures match the analysis.
    calls:
      - name: bash
        input:
          command: plan mark 4 completed --note "Two pages; figures read back against the analysis"

  - text: |-
      **Revenue rose 11% in 2025, but gross profit fell 3%, because of the supermarket discount.** It went from 14% to 30% in April and has cost about $120,000.

      - **It did not pay for itself.** Supermarket volume rose 37%, and needed to rise 98% to break even.
      - **Online is the better growth.** It earns $7.01 a bag, against $3.35 in supermarkets.
      - **I recommend** going back to 14%, and accepting no more than 22%.

      The charts and tables are in [the report](outputs/sales-report.pdf), which is two pages long. The cost is an estimate: it assumes that supermarket volume would have kept growing at its earlier 4.9%. I also dropped 4 duplicate rows and rebuilt 3 blank revenues.
