<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.plagiarism.source_matcher.SourceMatcher</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>SourceMatcher</name>
    <description>Marks the passages that the answer copies from the sources, from its reading text or from a long target.</description>
    <configurationParameters>
      <configurationParameter>
        <name>min_words</name>
        <description>The number of distinct words that the passages shared with one text must have in total to be reported. Words of the question and of short targets do not count.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>min_passage</name>
        <description>The minimum number of matching words in a passage. Shorter passages occur by chance.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>max_gap</name>
        <description>The maximum number of consecutive words that may be changed, added or dropped within a passage.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>short_target</name>
        <description>A target with at most this many words is a correct answer that anyone might give. A longer one is a source.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>min_words</name>
        <value>
          <integer>15</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>min_passage</name>
        <value>
          <integer>8</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>max_gap</name>
        <value>
          <integer>4</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>short_target</name>
        <value>
          <integer>40</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.style"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SourcePassage</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>sources</key>
      <description>Text files and directories of text files, separated as in PATH. There are none by default.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
