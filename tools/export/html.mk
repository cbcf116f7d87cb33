# The HTML report's page, with its styles and scripts, as bytes that html.c includes.

HTML_PAGE := $(BUILD)/generated/html_page.inc
GENERATED += $(HTML_PAGE)

$(HTML_PAGE): tools/export/html/embed.sh $(wildcard $(addprefix tools/export/html/*.,html css js))
	@mkdir -p $(@D)
	sh $< tools/export/html/page.html >$@

$(BUILD)/tools/export/html.o: $(HTML_PAGE)
